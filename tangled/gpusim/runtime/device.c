// Tangled from the chapter sim-runtime; edit that.
#include "gpusim/runtime/runtime.h"
#include <stdio.h>

// clang-format off
#define FACTS                                                                 \
    FACT(major, ComputeCapabilityMajor, c->capability / 10)                   \
    FACT(minor, ComputeCapabilityMinor, c->capability % 10)                   \
    FACT(multiProcessorCount, MultiProcessorCount, c->multiprocessors)        \
    FACT(warpSize, WarpSize, 32)                                              \
    FACT(maxThreadsPerBlock, MaxThreadsPerBlock, 1024)                        \
    FACT(maxThreadsPerMultiProcessor, MaxThreadsPerMultiProcessor, c->threads) \
    FACT(maxBlocksPerMultiProcessor, MaxBlocksPerMultiprocessor, c->blocks)   \
    FACT(maxThreadsDim[0], MaxBlockDimX, 1024)                                \
    FACT(maxThreadsDim[1], MaxBlockDimY, 1024)                                \
    FACT(maxThreadsDim[2], MaxBlockDimZ, 64)                                  \
    FACT(maxGridSize[0], MaxGridDimX, settings.grid_limits[0])                \
    FACT(maxGridSize[1], MaxGridDimY, settings.grid_limits[1])                \
    FACT(maxGridSize[2], MaxGridDimZ, settings.grid_limits[2])                \
    FACT(regsPerBlock, MaxRegistersPerBlock, 65536)                           \
    FACT(regsPerMultiprocessor, MaxRegistersPerMultiprocessor, 65536)         \
    FACT(sharedMemPerBlock, MaxSharedMemoryPerBlock, 49152)                   \
    FACT(sharedMemPerBlockOptin, MaxSharedMemoryPerBlockOptin, most_shared()) \
    FACT(sharedMemPerMultiprocessor, MaxSharedMemoryPerMultiprocessor,        \
         c->shared_kib << 10)                                                 \
    FACT(reservedSharedMemPerBlock, ReservedSharedMemoryPerBlock,             \
         c->reserved_shared)                                                  \
    FACT(totalConstMem, TotalConstantMemory, 65536)                           \
    FACT(l2CacheSize, L2CacheSize, c->l2_kib << 10)                           \
    FACT(memoryBusWidth, GlobalMemoryBusWidth, c->bus_bits)                   \
    FACT(memPitch, MaxPitch, INT32_MAX)                                       \
    FACT(textureAlignment, TextureAlignment, 512)                             \
    FACT(asyncEngineCount, AsyncEngineCount, 2)                               \
    FACT(concurrentKernels, ConcurrentKernels, 1)                             \
    FACT(canMapHostMemory, CanMapHostMemory, 1)                               \
    FACT(unifiedAddressing, UnifiedAddressing, 1)                             \
    FACT(managedMemory, ManagedMemory, 1)                                     \
    FACT(concurrentManagedAccess, ConcurrentManagedAccess, 1)                 \
    FACT(canUseHostPointerForRegisteredMem,                                   \
         CanUseHostPointerForRegisteredMem, 1)                                \
    FACT(cooperativeLaunch, CooperativeLaunch, 1)                             \
    FACT(streamPrioritiesSupported, StreamPrioritiesSupported, 1)             \
    FACT(globalL1CacheSupported, GlobalL1CacheSupported, 1)                   \
    FACT(localL1CacheSupported, LocalL1CacheSupported, 1)
// clang-format on

cudaError_t cudaSetDevice(int device)
{
    return device ? fail(cudaErrorInvalidDevice) : cudaSuccess;
}

cudaError_t cudaGetDeviceProperties(struct cudaDeviceProp *p, int device)
{
    const struct card *c = &settings.card;
    if (device)
        return cudaSetDevice(device);
    *p = (struct cudaDeviceProp){.totalGlobalMem = (size_t)c->memory_gib << 30};
    snprintf(p->name, sizeof p->name,
             one_line ? "simulator" : "NVIDIA %s (simulated)", c->product);
#define FACT(field, attribute, value) p->field = value;
    FACTS
#undef FACT
#if CUDART_VERSION < 13000
    p->clockRate = 1000 * c->megahertz,
    p->memoryClockRate = 1000 * c->memory_megahertz;
    p->deviceOverlap = 1;
#endif
    return cudaSuccess;
}

cudaError_t cudaDeviceGetAttribute(int *answer, enum cudaDeviceAttr which,
                                   int device)
{
    const struct card *c = &settings.card;
    *answer = which == cudaDevAttrClockRate ? 1000 * c->megahertz
              : which == cudaDevAttrMemoryClockRate
                  ? 1000 * c->memory_megahertz
                  : which == cudaDevAttrGpuOverlap ||
                        which == cudaDevAttrHostRegisterSupported ||
                        which == cudaDevAttrMemoryPoolsSupported;
#define FACT(field, attribute, value) \
    *answer = which == cudaDevAttr##attribute ? (int)(value) : *answer;
    FACTS
    return cudaSetDevice(device);
}

static size_t limits[16] = {
    [cudaLimitStackSize] = 1024, [cudaLimitPrintfFifoSize] = 1 << 20};

cudaError_t cudaDeviceSetLimit(enum cudaLimit which, size_t value)
{
    *(which == cudaLimitMallocHeapSize ? &heap_limit : &limits[which % 16]) =
        value;
    return cudaSuccess;
}

cudaError_t cudaDeviceGetLimit(size_t *value, enum cudaLimit which)
{
    *value = which == cudaLimitMallocHeapSize ? heap_limit : limits[which % 16];
    return cudaSuccess;
}
