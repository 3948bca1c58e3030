// Tangled from the chapter tensor-gemm; edit that.
#include "parperf/gemm/tensor/warps.cuh"

void pp_by_warps(pp_call *call, const parts &g)
{
    multiply<PROMOTED>(call, g);
}

bool pp_has_mma()
{
    cudaFuncAttributes built = {};
    cudaFuncGetAttributes(&built, by_warps<PROMOTED>);
    return built.ptxVersion >= 80;
}
