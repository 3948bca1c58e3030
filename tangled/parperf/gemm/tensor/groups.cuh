// Tangled from the chapter tensor-gemm; edit that.
// The product of k-tiles by wgmma.
#pragma once
#include "parperf/ptx/dependent_launch.cuh"
#include "parperf/ptx/mbarrier.cuh"
#include "parperf/ptx/registers.cuh"
#include "parperf/ptx/tma.cuh"
#include "parperf/ptx/wgmma.cuh"
#include "parperf/gemm/tensor/proofs.cuh"
#include "parperf/gemm/tensor/waves.cuh"

template <typename Method, int ROWS, int COLUMNS, int DEPTH>
struct tiling : Method {
    static constexpr int TALL = ROWS, WIDE = COLUMNS, STAGES = DEPTH;
    static constexpr int STRIPS = TALL / 128, SUMS = WIDE / 2; // for a thread
    static constexpr int A_TILE = TALL * LINE, B_TILE = WIDE * LINE; // bytes
    static constexpr int STAGE = Method::PARTS * (A_TILE + B_TILE);
    static constexpr int RING = STAGES * STAGE;
    static constexpr int STAGING = RING + 16 * STAGES; // after the barriers
};

static __device__ uint64_t describe(unsigned address)
{
    const uint64_t groups = 8UL * LINE / 16, swizzle_128_bytes = 1;
    return address / 16 | groups << 32 | swizzle_128_bytes << 62;
}

template <typename T> struct cursor {
    unsigned base, stage = 0, lap = 0; // base is an address in shared memory

    // clang-format off
    __device__ unsigned a() const { return base + stage * T::STAGE; }
    __device__ unsigned b() const { return a() + T::PARTS * T::A_TILE; }
    __device__ unsigned full() const { return base + T::RING + 16 * stage; }
    __device__ unsigned empty() const { return full() + 8; }
    // clang-format on

    __device__ void advance()
    {
        if (++stage == T::STAGES)
            stage = 0, lap ^= 1;
    }
};

template <typename T>
__global__ void __launch_bounds__(3 * 128, 1)
    by_groups(parts g, schedule all, const __grid_constant__ CUtensorMap of_a,
              const __grid_constant__ CUtensorMap of_b)
{
    extern __shared__ __align__(1024) char ring[];
    await_earlier_kernel();
    if (T::declines(g))
        return;
    bool by_panels = T::works_by_panels(g);
    cursor<T> at{(unsigned)__cvta_generic_to_shared(ring)};
    // set up the barriers
    if (threadIdx.x == 0) {
        for (cursor<T> each = at; each.lap == 0; each.advance()) {
            expect_threads(each.full(), 1);
            expect_threads(each.empty(), 8);
        }
        publish_barriers();
    }
    __syncthreads();
    int group = __shfl_sync(~0U, threadIdx.x / 128, 0);
    if (group == 2) {
        give_up_registers<40>();
        if (threadIdx.x % 128 == 0)
            for_my_tiles<T>(g, all, by_panels, [&](const tile_share &s) {
                // produce one tile's stages
                for (int step = s.first; step < s.end; step++, at.advance()) {
                    wait(at.empty(), at.lap ^ 1);
                    arrive_and_expect(at.full(), T::STAGE);
                    for (int part = 0; part < T::PARTS; part++) {
                        int k_tile = step * T::PARTS + part;
                        copy_box(at.a() + part * T::A_TILE, &of_a, 0, s.i0,
                                 k_tile, at.full());
                        copy_box(at.b() + part * T::B_TILE, &of_b, 0, s.j0,
                                 k_tile, at.full());
                    }
                }
            });
    } else {
        take_registers<232>();
        unsigned y = group * 64 * T::STRIPS;
        for_my_tiles<T>(g, all, by_panels, [&](const tile_share &s) {
            // consume them
            float total[T::STRIPS][T::SUMS] = {}, fresh[T::SUMS];
            for (int left = s.end - s.first; left > 0; left--, at.advance()) {
                wait(at.full(), at.lap);
#pragma unroll
                for (int strip = 0; strip < T::STRIPS; strip++) {
                    begin_products(fresh);
                    T::template multiply<T>(
                        fresh, at.a() + (y + 64 * strip) * LINE, at.b());
                    await_products(fresh);
                    if (strip == T::STRIPS - 1 && threadIdx.x % 32 == 0)
                        arrive(at.empty());
                    for (int e = 0; e < T::SUMS; e++)
                        total[strip][e] += fresh[e];
                }
            }
            if (s.number >= all.whole &&
                !join_pieces(total, g, all, s.number - all.whole))
                return;
            staging &mine = ((staging *)(ring + T::STAGING))[threadIdx.x / 32];
#pragma unroll
            for (int strip = 0; strip < T::STRIPS; strip++) {
                unsigned i = s.i0 + y + 64 * strip + threadIdx.x / 32 % 4 * 16;
                if (unsigned panels =
                        T::finish(total[strip], g, i, s.j0, by_panels))
                    store_strip(total[strip], mine, output_of(g.whole), i, s.j0,
                                panels);
            }
        });
    }
}

inline CUtensorMap map_of(pp_call *call, const side &s, size_t k_tiles,
                          unsigned lines)
{
    cuuint64_t size[] = {STEP, s.lines, k_tiles};
    cuuint64_t strides[] = {LINE, (size_t)LINE * s.lines};
    cuuint32_t box[] = {STEP, lines, 1}, every[] = {1, 1, 1};
    static const auto encode = find_encoder();
    CUtensorMap map = {};
    if (!encode ||
        encode(&map, CU_TENSOR_MAP_DATA_TYPE_FLOAT16, 3, s.k_tiles, size,
               strides, box, every, CU_TENSOR_MAP_INTERLEAVE_NONE,
               CU_TENSOR_MAP_SWIZZLE_128B, CU_TENSOR_MAP_L2_PROMOTION_L2_256B,
               CU_TENSOR_MAP_FLOAT_OOB_FILL_NONE))
        pp_ok(call, cudaErrorNotSupported);
    return map;
}

template <typename T> void multiply_by_groups(pp_call *call, const parts &g)
{
    size_t bytes = T::STAGING + 8 * sizeof(staging);
    size_t tiles = tiles_in(g.a.lines, T::TALL) * tiles_in(g.b.lines, T::WIDE);
    schedule all = schedule_for(call, g, tiles);
    size_t blocks = smaller(all.shares, call->multiprocessors);
    if (!pp_allow_shared(call, by_groups<T>, bytes))
        return;
    CUtensorMap of_a = map_of(call, g.a, T::PARTS * g.steps, T::TALL);
    CUtensorMap of_b = map_of(call, g.b, T::PARTS * g.steps, T::WIDE);
    launch_early(call, by_groups<T>, blocks, 3 * 128, bytes, g, all, of_a,
                 of_b);
}
