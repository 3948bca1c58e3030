// Tangled from the chapter masked-matmul; edit that.
#include "masked-matmul/table.cuh"
#include "parperf/ptx/wgmma.cuh"

constexpr int GROUPS = 2;                  // warpgroups in a block
constexpr int TERMS = 512, PARTS = 3;      // of the table in shared memory
constexpr size_t STEP_ROWS = PARTS * 128L; // 16-byte rows for one instruction
constexpr unsigned TWO_ONES = 0x3f803f80;

static __device__ void multiply_add(float (&sums)[96], const unsigned *a,
                                    const uint4 *b)
{
    uint64_t address = __cvta_generic_to_shared(b) / 16;
    wgmma<BF16, true>(sums, a, address | 8UL << 16 | 16UL << 32);
}

template <bool WIDE>
__device__ void fetch(uint4 *two, const arrays &g, size_t i, size_t q)
{
    for (size_t row = 0; row < 2; row++)
        two[row] = sixteen_bytes<WIDE>(g, i + 8 * row, q);
}

template <bool WIDE>
__device__ void put_two(float *to, float2 v, bool add, bool both)
{
    if (add)
        v.x += to[0], v.y += WIDE || both ? to[1] : 0;
    if (WIDE) {
        *(float2 *)to = v;
        return;
    }
    to[0] = v.x;
    if (both)
        to[1] = v.y;
}

template <bool WHOLE>
__device__ void build(uint4 *to, const float *a, const float *b, int k,
                      int left)
{
#pragma unroll
    for (int step = 0; step < 4; step++) {
        __align__(16) unsigned words[PARTS][4];
        for (int t = 0, q = 4 * step; t < 4; t++, q += 16) {
            int at = q * k;
            float u = WHOLE || q < left ? a[q] * b[at] : 0;
            float v = WHOLE || q + 1 < left ? a[q + 1] * b[at + k] : 0;
            // cut two floats into three pairs of bfloat16s
            for (int part = 0; part < PARTS; part++) {
                unsigned bits_u = __float_as_uint(u),
                         bits_v = __float_as_uint(v);
                words[part][t] =
                    __byte_perm(bits_u, bits_v, 0x7632); // the upper halves
                u -= __uint_as_float(bits_u & 0xffff0000);
                v -= __uint_as_float(bits_v & 0xffff0000);
            }
        }
        for (int part = 0; part < PARTS; part++)
            to[step * STEP_ROWS + part * 128L] = *(uint4 *)words[part];
    }
}

template <bool WIDE>
__global__ void __launch_bounds__(GROUPS * 128, 1)
    on_tensor_cores(arrays g, size_t q0)
{
    extern __shared__ __align__(128) uint4 table[];
    // send for A and B
    unsigned terms = min(g.n - q0, (size_t)TERMS);
    for (unsigned e = threadIdx.x * 8; e < g.k * terms; e += GROUPS * 128 * 8) {
        const float *a = g.a + e / terms * g.n + q0 + e % terms;
        asm volatile("prefetch.global.L2 [%0];" ::"l"(a));
        asm volatile("prefetch.global.L2 [%0];" ::"l"(g.b + q0 * g.k + e));
    }
    // find this thread's first rows, and start to fetch them
    size_t neighbour = threadIdx.x % 4, group = threadIdx.x / 128;
    size_t row_in_tile = threadIdx.x / 32 % 4 * 16 + threadIdx.x % 32 / 4;
    size_t i = (group * gridDim.x + blockIdx.x) * 64 + row_in_tile;
    size_t stride = (size_t)gridDim.x * GROUPS * 64;
    uint4 bytes[TERMS / 64][2];
#pragma unroll
    for (int s = 0; s < TERMS / 64; s++)
        fetch<WIDE>(bytes[s], g, i, q0 + 64L * s + 16 * neighbour);
    // build the table
    int k = (int)g.k, place = threadIdx.x % 128;
    int column = blockIdx.y * 64 + place / 16 * 8 + place % 8;
#pragma unroll 1
    for (size_t s = group; s < TERMS / 64; s += GROUPS) {
        size_t q = q0 + 64 * s + place / 8 % 2 * 2L;
        int left = column < k * k ? (int)(g.n - q) : 0;
        const float *a = g.a + column / k * g.n + q,
                    *b = g.b + q * k + column % k;
        uint4 *to = table + 4 * s * STEP_ROWS + place;
        if (left >= 62)
            build<true>(to, a, b, k, left);
        else
            build<false>(to, a, b, k, left);
    }
    publish_to_async_proxy();
    __syncthreads();
    for (; i - row_in_tile < g.m; i += stride) {
        float sums[96] = {};
#pragma unroll
        for (int s = 0; s < TERMS / 64; s++) {
            // turn the bytes into bfloat16 zeros and ones
            unsigned a[4][4];
            for (int step = 0; step < 4; step++)
                for (int row = 0; row < 2; row++) {
                    unsigned set = __vcmpne4(word_of(bytes[s][row], step), 0);
                    a[step][row] = __byte_perm(set, 0, 0x1100) & TWO_ONES;
                    a[step][row + 2] = __byte_perm(set, 0, 0x3322) & TWO_ONES;
                }
            if (i + stride - row_in_tile < g.m)
                fetch<WIDE>(bytes[s], g, i + stride,
                            q0 + 64L * s + 16 * neighbour);
            // multiply by 64 terms of the table
            pin(a);
            begin_products(sums);
            for (int step = 0; step < 4; step++)
                multiply_add(sums, a[step], table + (4 * s + step) * STEP_ROWS);
            await_products(sums);
            pin(a);
        }
        // add the three parts, and store two rows
        size_t width = g.k * g.k;
#pragma unroll
        for (int e = 0; e < 32; e += 2) {
            size_t row = i + e % 4 * 4L,
                   j = blockIdx.y * 64 + e / 4 * 8 + 2 * neighbour;
            float2 v = make_float2(sums[e] + (sums[e + 32] + sums[e + 64]),
                                   sums[e + 1] + (sums[e + 33] + sums[e + 65]));
            if (row < g.m && j < width)
                put_two<WIDE>(&g.y[row * width + j], v, q0 > 0, j + 1 < width);
        }
    }
}

extern "C" void gpu_tensor(struct job *job)
{
    const arrays g = on_gpu(job);
    auto kernel = is_wide(g) ? on_tensor_cores<true> : on_tensor_cores<false>;
    size_t bytes = TERMS / 16 * STEP_ROWS * sizeof(uint4);
    size_t across = tiles_in(g.k * g.k, 64);
    size_t down = gpu_properties().multiProcessorCount / across;
    dim3 grid(smaller(down ? down : 1, tiles_in(g.m, 64)), across);
    allow_shared(kernel, bytes);
    for (size_t q0 = 0; q0 < g.n; q0 += TERMS)
        kernel<<<grid, GROUPS * 128, bytes>>>(g, q0);
}
