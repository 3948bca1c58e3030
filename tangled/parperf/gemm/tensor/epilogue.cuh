// Tangled from the chapter tensor-gemm; edit that.
// A warp's sums, as the tensor cores leave them, and their way to C.
#pragma once
#include "parperf/gemm/tensor/factors.cuh"

using staging = float[16][32 + 8]; // padded against bank conflicts

static __device__ inline unsigned row_of(int e)
{
    return threadIdx.x % 32 / 4 + e % 4 / 2 * 8;
}

static __device__ inline unsigned column_of(int e)
{
    return threadIdx.x % 4 * 2 + e / 4 * 8 + e % 2;
}

template <int SUMS>
__device__ void store_strip(const float (&sums)[SUMS], staging &mine,
                            const output &out, unsigned i, unsigned j,
                            unsigned panels = ~0U)
{
    unsigned lane = threadIdx.x % 32;
#pragma unroll
    for (int s = 0; s < SUMS; s += 16, j += 32) {
        if (!(panels >> s / 32 & 1))
            continue;
        __syncwarp();
        for (int e = 0; e < 16; e += 2)
            *(float2 *)&mine[row_of(e)][column_of(e)] =
                make_float2(sums[s + e], sums[s + e + 1]);
        __syncwarp();
        // empty the staging buffer
        float x[16];
        if (out.across == 1) {
            for (int e = 0; e < 16; e++)
                x[e] = mine[e][lane];
            out.put(i, j + lane, 1, x);
        } else {
            for (int e = 0; e < 16; e++)
                x[e] = mine[lane % 16][lane / 16 + 2 * e];
            out.turned().put(j + lane / 16, i + lane % 16, 2, x);
        }
    }
}
