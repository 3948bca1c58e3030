// Tangled from the chapter histogram; edit that.
// The histogram in one pass, and what the other methods share with it.
#pragma once
#include "parperf/core/call.cuh"
#include "parperf/histogram/histogram.h"

static __global__ void add_range(float *hist, const uint32_t *ind,
                                 const float *val, size_t n, uint32_t first,
                                 uint32_t count)
{
    size_t i = (size_t)blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= n)
        return;
    // add pair i if its bin is in the range
    uint32_t h = ind[i];
    if (h - first < count)
        atomicAdd(&hist[h], val[i]);
}

static inline bool clear(pp_call &call, histogram h)
{
    return pp_ok(&call) &&
           pp_ok(&call, cudaMemsetAsync(h.hist, 0, 4 * h.bins, call.stream));
}

void pp_partition(pp_call &, histogram, size_t widest);
