// Tangled from the chapter tensor-gemm; edit that.
#include "parperf/gemm/tensor/warps.cuh"

void pp_by_warps(pp_call *call, const parts &g)
{
    multiply<DRAINED>(call, g);
}

bool pp_has_mma()
{
    cudaFuncAttributes built = {};
    cudaFuncGetAttributes(&built, by_warps<DRAINED>);
    return built.ptxVersion >= 80;
}
