// Tangled from the chapter tsp; edit that.
// A walker is one warp, which is the whole of its block.
#include "harness/launch.cuh"

static __device__ int64_t best_of_lanes(int64_t key)
{
    for (int gap = 16; gap > 0; gap /= 2)
        key = max(key, __shfl_xor_sync(~0U, key, gap));
    return key;
}

#define WALKS static __device__ inline
#define LANE ((int)threadIdx.x)
#define LANES 32
#define together() __syncwarp()
