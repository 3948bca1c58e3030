// Tangled from the chapter parperf; edit that.
// The stream, the card and the working space of one call.
#pragma once
#include "parperf/core/core.h"
#include <cuda_runtime.h>

struct pp_call {
    pp_status status;
    cudaStream_t stream;
    int capability;                   // 90 for 9.0
    size_t multiprocessors;           // of the current device
    size_t shared_bytes, cache_bytes; // the most for a block; of L2
    size_t tallest_grid;              // blocks in y
    pp_gpu given;
    void *from_pool;
    cudaError_t callers_error; // left by earlier work, and not ours to take
};

// Any of these may be called after an error, and then does nothing.
pp_call pp_begin(const pp_gpu *gpu);
// Keeps the first error. Returns whether there has been none.
bool pp_ok(pp_call *call, cudaError_t error = cudaSuccess);
// Aligned working space, or NULL after an error. Ask once, for all of it.
void *pp_work(pp_call *call, size_t bytes);
// Gives the space back.
pp_status pp_end(pp_call *call);

// A launch in the call's stream, with so many bytes of dynamic shared memory.
template <typename... Parameters, typename... Arguments>
void pp_launch(pp_call *call, void (*kernel)(Parameters...), dim3 grid,
               dim3 block, size_t bytes, Arguments... arguments)
{
    cudaLaunchConfig_t how = {grid, block, bytes, call->stream, NULL, 0};
    if (pp_ok(call))
        pp_ok(call, cudaLaunchKernelEx(&how, kernel, arguments...));
}

// Lets a kernel be launched with more than 48 KiB of dynamic shared memory.
template <typename Kernel>
bool pp_allow_shared(pp_call *call, Kernel kernel, size_t bytes)
{
    auto limit = cudaFuncAttributeMaxDynamicSharedMemorySize;
    if (pp_ok(call) && bytes > call->shared_bytes)
        call->status = PP_UNSUPPORTED;
    return pp_ok(call) &&
           pp_ok(call, cudaFuncSetAttribute(kernel, limit, (int)bytes));
}
