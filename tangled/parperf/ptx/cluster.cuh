// Tangled from the chapter tensor-gemm; edit that.
// Blocks that run together, and can reach each other's shared memory.
#pragma once
#include "parperf/core/call.cuh"

static __device__ inline void sync_cluster()
{
#if __CUDA_ARCH__ >= 900
    asm volatile("barrier.cluster.arrive; barrier.cluster.wait;" ::: "memory");
#endif
}

// The same place in the shared memory of the cluster's block of that rank.
template <typename T>
__device__ T *in_block(T *place, [[maybe_unused]] unsigned rank)
{
#if __CUDA_ARCH__ >= 900
    asm("mapa.u64 %0, %0, %1;" : "+l"(place) : "r"(rank));
#endif
    return place;
}

template <typename Kernel> bool has_clusters(pp_call *call, Kernel kernel)
{
    cudaFuncAttributes built = {};
    return pp_ok(call) && pp_ok(call, cudaFuncGetAttributes(&built, kernel)) &&
           built.ptxVersion >= 90;
}

template <typename... Arguments>
void launch_in_clusters(pp_call *call, void (*kernel)(Arguments...),
                        unsigned blocks, unsigned cluster, unsigned threads,
                        Arguments... arguments)
{
    cudaLaunchAttribute together = {};
    together.id = cudaLaunchAttributeClusterDimension;
    together.val.clusterDim = {cluster, 1, 1};
    cudaLaunchConfig_t how = {blocks,       threads,   0,
                              call->stream, &together, cluster > 1};
    if (pp_ok(call))
        pp_ok(call, cudaLaunchKernelEx(&how, kernel, arguments...));
}
