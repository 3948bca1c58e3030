// Tangled from the chapter scan; edit that.
// For kernels whose blocks take their tiles in order.
#pragma once
#include "parperf/core/call.cuh"
#include "parperf/core/warp_scan.cuh"

// The sum of x over this thread and those before it. The block is whole warps.
template <typename T> __device__ T scan_block(T x, T *total)
{
    __shared__ T of_warp[32];
    unsigned lane = threadIdx.x % 32, warp = threadIdx.x / 32;
    x = scan_warp(x);
    // add in the earlier warps, and set *total
    if (lane == 31)
        of_warp[warp] = x;
    __syncthreads();
    T own = lane < blockDim.x / 32 ? of_warp[lane] : 0, end = scan_warp(own);
    x += __shfl_sync(ALL_LANES, end - own, warp);
    *total = __shfl_sync(ALL_LANES, end, 31);
    __syncthreads();
    return x;
}

static __device__ size_t take_ticket(unsigned *tickets)
{
    __shared__ unsigned ticket;
    if (threadIdx.x == 0)
        ticket = atomicAdd(tickets, 1);
    __syncthreads();
    return ticket;
}
