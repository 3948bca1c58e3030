// Tangled from the chapter tensor-gemm; edit that.
// The product of halves by mma.sync.
#pragma once
#include "parperf/gemm/tensor/proofs.cuh"
#include "parperf/ptx/matrices.cuh"
#include <cuda_pipeline.h>

enum method { TF32, INSIDE, PROMOTED };
constexpr int TALL = 128, WIDE = 64;
constexpr int K_TILE = (TALL + WIDE) * PIECES, STAGE = 2 * K_TILE; // in pieces

#define MMA(shape, type)                                                \
    asm("mma.sync.aligned." shape ".row.col.f32." type "." type ".f32 " \
        "{%0,%1,%2,%3}, {%4,%5,%6,%7}, {%8,%9}, {%0,%1,%2,%3};"         \
        : "+f"(d[0]), "+f"(d[1]), "+f"(d[2]), "+f"(d[3])                \
        : "r"(a.x), "r"(a.y), "r"(a.z), "r"(a.w), "r"(b.x), "r"(b.y))

template <method METHOD> __device__ void mma(float *d, uint4 a, uint2 b)
{
#if __CUDA_ARCH__ >= 800
    if (METHOD == TF32)
        MMA("m16n8k8", "tf32");
    else
        MMA("m16n8k16", "f16");
#else
    (void)d, (void)a, (void)b;
#endif
}

static __device__ int swizzled(int line, int piece)
{
    return line * PIECES + (piece ^ line % 8);
}

template <method METHOD>
__device__ void multiply_k_tiles(float (*sums)[16], const uint4 *of_a,
                                 const uint4 *of_b, int y, int x)
{
    int lane = threadIdx.x % 32, line = lane % 16;
#pragma unroll 2
    for (int piece = 0; piece < PIECES; piece += 2) {
        int at = piece + lane / 16;
        uint4 b[2];
        for (int s = 0; s < 2; s++)
            b[s] = load_matrices(of_b + swizzled(TALL + x + 16 * s + line, at));
        for (int r = 0; r < 4; r++) {
            uint4 a = load_matrices(of_a + swizzled(y + 16 * r + line, at));
            for (int s = 0, e = 0; s < 2; s++, e += 8) {
                mma<METHOD>(&sums[r][e], a, make_uint2(b[s].x, b[s].z));
                mma<METHOD>(&sums[r][e + 4], a, make_uint2(b[s].y, b[s].w));
            }
        }
    }
}

static __device__ void fetch(uint4 *stage, const parts &g, unsigned i0,
                             unsigned j0, size_t step)
{
    int mine = threadIdx.x / PIECES, piece = threadIdx.x % PIECES;
#pragma unroll
    for (int r = 0; r < TALL + WIDE; r += 128 / PIECES) {
        const side &s = r < TALL ? g.a : g.b;
        size_t line =
            min((r < TALL ? i0 + r : j0 + r - TALL) + mine, s.lines - 1);
        for (int part = 0; part < 2; part++) {
            int to = part * K_TILE + r * PIECES + swizzled(mine, piece);
            __pipeline_memcpy_async(stage + to,
                                    s.row(2 * step + part, line) + piece, 16);
        }
    }
    __pipeline_commit();
}

template <method METHOD>
__global__ void __launch_bounds__(128, 2) by_warps(parts g)
{
    extern __shared__ __align__(128) uint4 stages[];
    if (halves_decline(g))
        return;
    // find the tile, and the warp's corner in it
    uint2 tile = tile_in_bands(blockIdx.x, (g.a.lines - 1) / TALL + 1,
                               (g.b.lines - 1) / WIDE + 1, 8);
    unsigned i0 = tile.y * TALL, j0 = tile.x * WIDE;
    int y = threadIdx.x / 64 * 64, x = threadIdx.x / 32 % 2 * 32;
    float total[4][16] = {};
    fetch(stages, g, i0, j0, 0);
    for (size_t step = 0; step < g.steps; step++) {
        __pipeline_wait_prior(0);
        __syncthreads();
        if (step + 1 < g.steps)
            fetch(stages + (step + 1) % 2 * STAGE, g, i0, j0, step + 1);
        const uint4 *high = stages + step % 2 * STAGE, *low = high + K_TILE;
        // multiply one step, by the METHOD
        if constexpr (METHOD == TF32) { // here each k-tile holds 32 whole terms
            multiply_k_tiles<METHOD>(total, high, high, y, x);
            multiply_k_tiles<METHOD>(total, low, low, y, x);
        }
        if constexpr (METHOD == INSIDE) {
            multiply_k_tiles<METHOD>(total, high, low, y, x);
            multiply_k_tiles<METHOD>(total, low, high, y, x);
            multiply_k_tiles<METHOD>(total, high, high, y, x);
        }
        if constexpr (METHOD == PROMOTED) {
            float fresh[4][16] = {};
            multiply_k_tiles<METHOD>(fresh, high, low, y, x);
            multiply_k_tiles<METHOD>(fresh, low, high, y, x);
            multiply_k_tiles<METHOD>(fresh, high, high, y, x);
#pragma unroll
            for (int e = 0; e < 64; e++)
                total[e / 16][e % 16] += fresh[e / 16][e % 16];
        }
    }
    __syncthreads();
    // store the warp's four strips, by way of a spent stage
    bool must_prove = METHOD == PROMOTED && is_outside(g);
#pragma unroll
    for (int r = 0; r < 4; r++) {
        unsigned i = i0 + y + 16 * r, j = j0 + x;
        uint64_t bits = must_prove ? doubtful(total[r], g, i, j) : 0;
        unscale(total[r], g, i, j);
        if (must_prove && !settle_doubts<in_fp32>(total[r], bits, g, i, j) &&
            threadIdx.x % 32 == 0)
            g.found->handed_over = 1;
        store_strip(total[r], ((staging *)stages)[threadIdx.x / 32],
                    output_of(g.whole), i, j);
    }
}

template <method METHOD> void multiply(pp_call *call, const parts &g)
{
    size_t bytes = 2 * sizeof(uint4) * STAGE;
    size_t tiles = tiles_in(g.a.lines, TALL) * tiles_in(g.b.lines, WIDE);
    if (pp_allow_shared(call, by_warps<METHOD>, bytes))
        pp_launch(call, by_warps<METHOD>, tiles, 128, bytes, g);
}
