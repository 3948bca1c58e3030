// Tangled from the chapter tensor-gemm; edit that.
// Starting a kernel before the one that it depends on has ended.
#pragma once
#include "parperf/core/call.cuh"

static __device__ inline void let_next_kernel_start()
{
#if __CUDA_ARCH__ >= 900
    asm volatile("griddepcontrol.launch_dependents;");
#endif
}

static __device__ inline void await_earlier_kernel()
{
#if __CUDA_ARCH__ >= 900
    asm volatile("griddepcontrol.wait;" ::: "memory");
#endif
}

template <typename... Arguments>
void launch_early(pp_call *call, void (*kernel)(Arguments...), dim3 blocks,
                  unsigned threads, size_t bytes, Arguments... arguments)
{
    cudaFuncAttributes built = {};
    if (!pp_ok(call) || !pp_ok(call, cudaFuncGetAttributes(&built, kernel)))
        return;
    cudaLaunchAttribute early = {};
    early.id = cudaLaunchAttributeProgrammaticStreamSerialization;
    early.val.programmaticStreamSerializationAllowed = 1;
    cudaLaunchConfig_t how = {blocks,       threads, bytes,
                              call->stream, &early,  built.ptxVersion >= 90};
    pp_ok(call, cudaLaunchKernelEx(&how, kernel, arguments...));
}
