// Tangled from the chapter any-shape; edit that.
// The product of thirds that are cut as they arrive.
#include "parperf/gemm/tensor/groups.cuh"
#include "parperf/gemm/any/pieces.cuh"
#include "parperf/gemm/any/skewed.cuh"

template <int COLUMNS, int DEPTH, int FIT> struct fusing {
    static constexpr int WIDE = COLUMNS, STAGES = DEPTH, BLOCKS = FIT;
    static constexpr int THIRD = WIDE * SLICE * 2; // bytes
    static constexpr int A = 3 * THIRD, B = A + bytes_of_slice<128>;
    static constexpr int STAGE = B + bytes_of_slice<WIDE>;
    static constexpr int RING = STAGES * STAGE, STAGING = RING + 32 * STAGES;
    // registers for a thread
    static constexpr int FETCHER = FIT == 2 ? 40 : 56;
    static constexpr int CUTTER = WIDE == 128 ? 56 : 72;
    static constexpr int CONSUMER = (512 / FIT - FETCHER - CUTTER) / 2;
};

template <typename T> struct place : cursor<T> {
    __device__ unsigned cut() const
    {
        return this->full() + 16 * T::STAGES;
    }

    __device__ const float *in(const char *ring, int offset) const
    {
        return (const float *)(ring + (this->stage * T::STAGE + offset));
    }
};

template <typename T, int COUNT> __device__ void keep_registers()
{
    if constexpr (COUNT < 128 / T::BLOCKS)
        give_up_registers<COUNT>();
    else
        take_registers<COUNT>();
}

template <typename T, typename Work>
__device__ void for_my_shares(const task &t, Work work)
{
    for (unsigned number = blockIdx.x; number < t.shares; number += gridDim.x)
        work(share(t, number, 128, T::WIDE));
}

template <typename T> __device__ void fetch_share(const share &s, place<T> &at)
{
    for (unsigned k = s.first; k < s.end; k += SLICE, at.advance()) {
        wait(at.empty(), at.lap ^ 1);
        fetch_slice<T::WIDE>(at.a() + T::B, s.b, s.j, k, s.end);
        fetch_slice<128>(at.a() + T::A, s.a, s.i, k, s.end);
        arrive_after_copies(at.full());
    }
}

template <typename T>
__device__ void cut_share(const share &s, place<T> &at, const char *ring)
{
    int warp = (int)(threadIdx.x / 32 % 4), lane = (int)(threadIdx.x % 32);
    for (unsigned k = s.first; k < s.end; k += SLICE, at.advance()) {
        wait(at.full(), at.lap);
#pragma unroll 1
        for (int y = 16 * warp; y < T::WIDE; y += 64) {
            strip b = cut_strip<T::WIDE>(at.in(ring, T::B), s.b, y);
            // store the strip's thirds, swizzled
            int line = y + lane % 16;
#pragma unroll
            for (int e = 0; e < 6; e++) {
                int piece = (e % 2 * 2 + lane / 16) ^ line / 2 % 4;
                store_matrices(at.a() + e / 2 * T::THIRD + 64 * line +
                                   16 * piece,
                               &b.third[e / 2][e % 2 ? 4 : 0]);
            }
        }
        publish_to_async_proxy();
        __syncwarp();
        if (lane == 0)
            arrive(at.cut());
    }
}

template <typename T>
__device__ void consume(const share &s, place<T> &at, char *ring)
{
    int warp = (int)(threadIdx.x / 32), y = 16 * warp;
    float total[T::WIDE / 2] = {}, fresh[T::WIDE / 2];
    for (unsigned k = s.first; k < s.end; k += SLICE, at.advance()) {
        wait(at.full(), at.lap);
        strip a = cut_strip<128>(at.in(ring, T::A), s.a, y);
        wait(at.cut(), at.lap);
        // multiply the strip by the cutter's thirds
        pin(a.third);
        begin_products(fresh);
        six_products([&](auto add, int of_a, int of_b) {
            uint64_t b =
                (at.a() + of_b * T::THIRD) / 16 | 32UL << 32 | 2UL << 62;
            wgmma<BF16, decltype(add)::value>(fresh, a.third[of_a], b);
            wgmma<BF16, true>(fresh, a.third[of_a] + 4, b + 2);
        });
        await_products(fresh);
        __syncwarp();
        if (threadIdx.x % 32 == 0)
            arrive(at.empty());
        for (int e = 0; e < T::WIDE / 2; e++)
            total[e] += fresh[e];
    }
    settle(total, s.a, s.b, s.i + y, s.j, s.first, s.end);
    store_strip(total, ((staging *)(ring + T::STAGING))[warp], s.out, s.i + y,
                s.j);
}

template <typename T>
__global__ void __launch_bounds__(4 * 128, T::BLOCKS) fused(task t)
{
    extern __shared__ __align__(1024) char ring[];
    let_next_kernel_start();
    place<T> at{{(unsigned)__cvta_generic_to_shared(ring)}};
    // set up the three barriers of each stage
    if (threadIdx.x < T::STAGES) {
        place<T> each{{at.base, threadIdx.x}};
        expect_threads(each.full(), 128);
        expect_threads(each.cut(), 4);
        expect_threads(each.empty(), 8);
    }
    __syncthreads();
    int group = __shfl_sync(~0U, threadIdx.x / 128, 0);
    if (group == 3) {
        keep_registers<T, T::FETCHER>();
        for_my_shares<T>(t, [&](const share &s) { fetch_share(s, at); });
    } else if (group == 2) {
        keep_registers<T, T::CUTTER>();
        for_my_shares<T>(t, [&](const share &s) { cut_share(s, at, ring); });
    } else {
        keep_registers<T, T::CONSUMER>();
        for_my_shares<T>(t, [&](const share &s) { consume(s, at, ring); });
    }
}

template <typename T> void multiply_fused(pp_call *call, const task &t)
{
    size_t bytes = T::STAGING + 8 * sizeof(staging);
    size_t blocks = smaller(t.shares, T::BLOCKS * call->multiprocessors);
    if (pp_allow_shared(call, fused<T>, bytes))
        pp_launch(call, fused<T>, blocks, 4 * 128, bytes, t);
}

void pp_fused(pp_call *call, int kernel, const task &t)
{
    void (*const each[])(pp_call *, const task &) = {
        multiply_fused<fusing<32, 3, 2>>, multiply_fused<fusing<64, 4, 1>>,
        multiply_fused<fusing<128, 3, 1>>};
    each[kernel - FUSED](call, t);
}
