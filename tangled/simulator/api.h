// Tangled from chapters/92-simulator.nw; edit that file.
// The part of CUDA's runtime that the simulator imitates.
#pragma once
#include "simulator/core.h"

#define CUDART_VERSION 13000
enum cudaError_t { cudaSuccess, cudaErrorMemoryAllocation };
enum cudaMemcpyKind {
    cudaMemcpyHostToHost,
    cudaMemcpyHostToDevice,
    cudaMemcpyDeviceToHost,
    cudaMemcpyDeviceToDevice
};
enum cudaFuncAttribute { cudaFuncAttributeMaxDynamicSharedMemorySize };
enum { cudaHostRegisterDefault };
typedef void *cudaEvent_t, *cudaStream_t;
struct cudaFuncAttributes {
    int numRegs;
};

struct cudaDeviceProp {
    char name[256];
    int multiProcessorCount, maxThreadsPerMultiProcessor, maxThreadsPerBlock;
    int maxThreadsDim[3], maxGridSize[3], l2CacheSize;
    size_t sharedMemPerBlock, sharedMemPerBlockOptin;
};

cudaError_t cudaGetDeviceProperties(cudaDeviceProp *, int device);
cudaError_t cudaMemGetInfo(size_t *free, size_t *all);
cudaError_t cudaMalloc(void **, size_t bytes);
cudaError_t cudaFree(void *);
cudaError_t cudaMemset(void *, int byte, size_t bytes, cudaStream_t = nullptr);
cudaError_t cudaMemcpy(void *, const void *, size_t bytes, cudaMemcpyKind,
                       cudaStream_t = nullptr);
cudaError_t cudaFuncSetAttribute(const void *, cudaFuncAttribute, int);
#define cudaMemsetAsync cudaMemset
#define cudaMemcpyAsync cudaMemcpy

template <typename T> cudaError_t cudaMalloc(T **p, size_t bytes)
{
    return cudaMalloc((void **)p, bytes);
}

template <typename... P>
cudaError_t cudaFuncSetAttribute(void (*kernel)(P...), cudaFuncAttribute a,
                                 int n)
{
    return cudaFuncSetAttribute((const void *)kernel, a, n);
}

#define SIM_NOTHING(name)                           \
    template <typename... A> cudaError_t name(A...) \
    {                                               \
        return cudaSuccess;                         \
    }
SIM_NOTHING(cudaDeviceSynchronize)
SIM_NOTHING(cudaGetLastError)
SIM_NOTHING(cudaEventCreate)
SIM_NOTHING(cudaEventDestroy)
SIM_NOTHING(cudaEventRecord)
SIM_NOTHING(cudaEventSynchronize)
SIM_NOTHING(cudaFuncGetAttributes)
SIM_NOTHING(cudaOccupancyMaxActiveBlocksPerMultiprocessor)
SIM_NOTHING(cudaHostRegister)
SIM_NOTHING(cudaHostUnregister)

inline cudaError_t cudaEventElapsedTime(float *ms, cudaEvent_t, cudaEvent_t)
{
    *ms = __builtin_nanf("");
    return cudaSuccess;
}

inline cudaError_t cudaGetDeviceCount(int *count)
{
    *count = 1;
    return cudaSuccess;
}

inline const char *cudaGetErrorString(cudaError_t)
{
    return "no error";
}
