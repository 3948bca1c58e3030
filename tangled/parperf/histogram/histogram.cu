// Tangled from the chapter histogram; edit that.
#include "parperf/histogram/histogram.cuh"

static __global__ void __launch_bounds__(1024) add_privately(histogram h)
{
    extern __shared__ float bins[];
    for (uint32_t b = threadIdx.x; b < h.bins; b += blockDim.x)
        bins[b] = 0;
    __syncthreads();
    size_t step = (size_t)gridDim.x * blockDim.x;
#pragma unroll 4
    for (size_t i = blockIdx.x * blockDim.x + threadIdx.x; i < h.n; i += step) {
        uint32_t b = h.ind[i];
        float value = h.val[i];
        if (b < h.bins)
            atomicAdd(&bins[b], value);
    }
    __syncthreads();
    for (uint32_t b = threadIdx.x; b < h.bins; b += blockDim.x)
        if (bins[b] != 0)
            atomicAdd(&h.hist[b], bins[b]);
}

pp_status pp_histogram_by(const pp_gpu *gpu, histogram h, method how,
                          size_t widest)
{
    pp_call call = pp_begin(gpu);
    size_t few =
        smaller(tiles_in(h.n, 1024 + h.bins), 2 * call.multiprocessors);
    if (how == PARTITIONED)
        pp_partition(call, h, widest);
    else if (!clear(call, h) || h.n == 0)
        return pp_end(&call);
    if (how == PRIVATE_TABLES)
        pp_launch(&call, add_privately, few, 1024, 4 * h.bins, h);
    if (how == ONE_PASS)
        pp_launch(&call, add_range, tiles_in(h.n, 256), 256, 0, h.hist, h.ind,
                  h.val, h.n, 0, h.bins);
    return pp_end(&call);
}
