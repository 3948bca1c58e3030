// Tangled from the chapter masked-matmul; edit that.
#include "harness/launch.cuh"
#include "masked-matmul/job.h"
#include "parperf/transpose/small_tiles.cuh"

static __global__ void naive(arrays g)
{
    size_t i = blockIdx.x, r = threadIdx.y, c = threadIdx.x;
    float sum = 0;
    for (size_t q = 0; q < g.n; q++)
        sum += g.a[r * g.n + q] * g.b[q * g.k + c] * (g.x[i * g.n + q] != 0);
    g.y[(i * g.k + r) * g.k + c] = sum;
}

constexpr int T = 31;

static __global__ void __launch_bounds__(1024)
    tiled(arrays g, const unsigned char *xt)
{
    __shared__ float keep[T];
    size_t i0 = (size_t)blockIdx.x * T, r = threadIdx.y, c = threadIdx.x;
    float sums[T] = {};
    for (size_t q = 0; q < g.n; q++) {
        float ab = g.a[r * g.n + q] * g.b[q * g.k + c];
        // copy the strip's mask for term q
        for (size_t t = r * g.k + c; t < T; t += g.k * g.k)
            keep[t] = i0 + t < g.m && xt[q * g.m + i0 + t] != 0;
        __syncthreads();
#pragma unroll
        for (int t = 0; t < T; t++)
            sums[t] += ab * keep[t];
        __syncthreads();
    }
#pragma unroll
    for (int t = 0; t < T; t++)
        if (i0 + t < g.m)
            g.y[((i0 + t) * g.k + r) * g.k + c] = sums[t];
}

extern "C" void gpu_naive(struct job *job)
{
    const arrays g = on_gpu(job);
    naive<<<g.m, dim3(g.k, g.k)>>>(g);
}

extern "C" void gpu_tiled(struct job *job)
{
    const arrays g = on_gpu(job);
    unsigned char *xt = (unsigned char *)gpu_scratch(g.m * g.n);
    transpose(xt, g.x, g.m, g.n);
    tiled<<<tiles_in(g.m, T), dim3(g.k, g.k)>>>(g, xt);
}

extern "C" void gpu_move(struct job *job)
{
    const arrays g = on_gpu(job);
    size_t half = tiles_in(g.m * (g.n + g.k * g.k * sizeof(float)), 512) * 256;
    char *from = (char *)gpu_scratch(2 * half);
    if (only_checking())
        gpu_fill(from, 0, half); // so that no tool sees unset memory being read
    CUDA(cudaMemcpyAsync(from + half, from, half, cudaMemcpyDeviceToDevice));
}
