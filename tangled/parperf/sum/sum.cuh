// Tangled from the chapter reduction; edit that.
// The sum of an array, with the same bits every time.
#pragma once
#include "parperf/core/call.cuh"
#include "parperf/core/block_sum.cuh"

constexpr size_t BLOCK = 256, LOADS = 4;

template <typename Quad = float4>
__device__ float share_of(const float *x, size_t n)
{
    const Quad *quads = (const Quad *)x;
    size_t count = n / 4, step = (size_t)gridDim.x * BLOCK * LOADS;
    size_t me = (size_t)blockIdx.x * BLOCK * LOADS + threadIdx.x;
    float sum = me < n % 4 ? x[4 * count + me] : 0;
    for (size_t first = me; first < count; first += step) {
        Quad v[LOADS];
        for (size_t u = 0, i = first; u < LOADS; u++, i += BLOCK)
            v[u] = i < count ? quads[i] : Quad{};
        for (size_t u = 0; u < LOADS; u++)
            sum += (v[u].x + v[u].y) + (v[u].z + v[u].w);
    }
    return sum;
}

static inline size_t few_blocks(size_t n)
{
    return smaller(tiles_in(n, 8 * LOADS * BLOCK), 1024);
}

template <typename Quad>
static __global__ void repeatable(float *sum, const float *x, size_t n,
                                  volatile float *parts, unsigned *tickets)
{
    __shared__ bool last;
    float part = block_sum(share_of<Quad>(x, n));
    if (threadIdx.x == 0) {
        parts[blockIdx.x] = part;
        __threadfence();
        last = atomicAdd(tickets, 1U) == gridDim.x - 1;
    }
    __syncthreads();
    if (last) {
        // add up the parts, and reset the counter
        __threadfence();
        double total = 0;
#pragma unroll 8
        for (unsigned b = threadIdx.x; b < gridDim.x; b += BLOCK)
            total += parts[b];
        total = block_sum(total);
        if (threadIdx.x == 0)
            *sum = (float)total, *tickets = 0;
    }
}
