// Tangled from the chapter harness; edit that.
#include "harness/launch.cuh"

static __global__ void witness() {}

const char *gpu_sm_80_obstacle(void)
{
    cudaFuncAttributes built;
    if (gpu_obstacle())
        return gpu_obstacle();
    CUDA(cudaFuncGetAttributes(&built, witness));
    return built.ptxVersion < 80 ? "built for a GPU older than sm_80" : NULL;
}
