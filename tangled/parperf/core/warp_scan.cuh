// Tangled from the chapter operators; edit that.
// The running sum across a warp. All 32 lanes must call it.
#pragma once

constexpr unsigned ALL_LANES = ~0U;

template <typename T> __device__ T scan_warp(T x)
{
    // add in the lanes below, at doubling distances
    for (unsigned apart = 1; apart < 32; apart *= 2) {
        T below = __shfl_up_sync(ALL_LANES, x, apart);
        if (threadIdx.x % 32 >= apart)
            x += below;
    }
    return x;
}
