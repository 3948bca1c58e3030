// Tangled from the chapter reduction; edit that.
// Adding one value from each thread.
#pragma once

template <typename T> __device__ T warp_sum(T value)
{
    for (int gap = 16; gap > 0; gap /= 2)
        value += __shfl_xor_sync(~0U, value, gap);
    return value;
}

// The block is whole warps, in one dimension. Only its first warp gets the sum.
template <typename T> __device__ T block_sum(T value)
{
    __shared__ T of_warp[32];
    unsigned t = threadIdx.x;
    value = warp_sum(value);
    if (t % 32 == 0)
        of_warp[t / 32] = value;
    __syncthreads();
    return t < 32 ? warp_sum(t < blockDim.x / 32 ? of_warp[t] : 0) : 0;
}
