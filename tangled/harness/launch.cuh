// Tangled from the chapter harness; edit that.
// What every file of kernels needs.
#pragma once
#include "harness/gpu.h"
#include "harness/harness.h"
#include <cuda_runtime.h>

#define CUDA(call) check_cuda(call, __FILE__, __LINE__)
void check_cuda(cudaError_t status, const char *file, int line);
const cudaDeviceProp &gpu_properties();

inline size_t band_height(size_t rows_per_block)
{
    return gpu_properties().maxGridSize[1] * rows_per_block;
}

// Lets a kernel be launched with more than 48 KiB of dynamic shared memory,
// or skips the rung if this GPU has too little.
template <typename Kernel> void allow_shared(Kernel kernel, size_t bytes)
{
    auto limit = cudaFuncAttributeMaxDynamicSharedMemorySize;
    cudaError_t status = cudaFuncSetAttribute(kernel, limit, (int)bytes);
    if (status == cudaErrorInvalidValue) {
        cudaGetLastError();
        skip_rung("a block asks for %zu bytes of shared memory, and this GPU "
                  "has %zu in all",
                  bytes, gpu_properties().sharedMemPerBlockOptin);
    }
    CUDA(status);
}
