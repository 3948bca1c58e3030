// Tangled from the chapter sim-runtime; edit that.
#include "gpusim/runtime/runtime.h"

#pragma GCC diagnostic ignored "-Wunused-parameter"
// NOLINTBEGIN(misc-unused-parameters)
// clang-format off
#define ADVICE(name, ...) API(name, (__VA_ARGS__), 0)
#define ADVICE_IN_STREAM(name, ...) IN_STREAM(name, (__VA_ARGS__), 0)
ADVICE(cudaSetDeviceFlags, unsigned flags)
SETS(cudaGetDeviceFlags, (unsigned *flags), *flags = cudaDeviceMapHost)
SETS(cudaChooseDevice, (int *gpu, const struct cudaDeviceProp *p), *gpu = 0)
ADVICE(cudaProfilerStart, void)
ADVICE(cudaProfilerStop, void)
ADVICE(cudaDeviceSetCacheConfig, enum cudaFuncCache c)
SETS(cudaDeviceGetCacheConfig, (enum cudaFuncCache *c), *c = 0)
ADVICE(cudaDeviceSetSharedMemConfig, enum cudaSharedMemConfig c)
SETS(cudaDeviceGetSharedMemConfig, (enum cudaSharedMemConfig *c),
     *c = cudaSharedMemBankSizeFourByte)
ADVICE(cudaFuncSetCacheConfig, const void *kernel, enum cudaFuncCache c)
ADVICE(cudaFuncSetSharedMemConfig, const void *f, enum cudaSharedMemConfig c)
SETS(cudaDeviceGetStreamPriorityRange, (int *least, int *most),
     least ? *least = 0 : 0, most ? *most = -5 : 0)
SETS(cudaDeviceGetDefaultMemPool, (cudaMemPool_t *pool, int gpu),
     *pool = (cudaMemPool_t)context_of(gpu))
SETS(cudaMemPoolCreate, (cudaMemPool_t *pool, const struct cudaMemPoolProps *p),
     *pool = (cudaMemPool_t)context_of(p->location.id))
ADVICE(cudaMemPoolDestroy, cudaMemPool_t pool)
ADVICE(cudaMemPoolSetAttribute, cudaMemPool_t p, enum cudaMemPoolAttr a,
       void *value)
ADVICE(cudaMemPoolTrimTo, cudaMemPool_t pool, size_t bytes)
ADVICE(cudaDeviceGraphMemTrim, int gpu)
ADVICE(cudaCtxResetPersistingL2Cache, void)
ADVICE_IN_STREAM(cudaGraphUpload, cudaGraphExec_t instance, cudaStream_t s)
ADVICE_IN_STREAM(cudaStreamSetAttribute, cudaStream_t s, cudaStreamAttrID which,
                 const cudaStreamAttrValue *value)
ADVICE_IN_STREAM(cudaStreamAttachMemAsync, cudaStream_t s, void *p, size_t n,
                 unsigned flags)
#if CUDART_VERSION >= 13000
#define PLACE struct cudaMemLocation where
ADVICE_IN_STREAM(cudaMemPrefetchAsync, const void *p, size_t n, PLACE,
                 unsigned flags, cudaStream_t s)
#else
#define PLACE int gpu
ADVICE_IN_STREAM(cudaMemPrefetchAsync, const void *p, size_t n, PLACE,
                 cudaStream_t s)
#endif
ADVICE(cudaMemAdvise, const void *p, size_t n, enum cudaMemoryAdvise a, PLACE)
// clang-format on
// NOLINTEND(misc-unused-parameters)
