// Tangled from the chapter any-shape; edit that.
// How large a line's sums must be, to outweigh its tiny elements.
#pragma once
#include "parperf/gemm/tensor/parts.cuh"
#include <math.h>

static __device__ inline unsigned spare_units(const parts &g) // of u S
{
    return 4 + g.K / 64;
}

constexpr unsigned INFINITE_BITS = 0x7f800000; // a NaN's are more

static __device__ inline float threshold_of(const tally &t, const parts &g,
                                            bool of_b)
{
    if (t.top == 0)
        atomicAdd(&g.found->empty[of_b], 1);
    if (t.top == 0 || t.top > INFINITE_BITS)
        return -INFINITY;
    if (t.top == INFINITE_BITS || t.nonzero < 16)
        atomicAdd(&g.found->unfit[of_b], 1);
    return t.top == INFINITE_BITS
               ? INFINITY
               : __fdividef((float)t.tiny * 0x1p14F, (float)spare_units(g));
}
