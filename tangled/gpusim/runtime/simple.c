// Tangled from the chapter sim-runtime; edit that.
#include "gpusim/runtime/runtime.h"

#pragma GCC diagnostic ignored "-Wunused-parameter"
#define MEANS(call, result)   \
    EXPORTED cudaError_t call \
    {                         \
        return result;        \
    }
#define SETS(call, ...) MEANS(call, (__VA_ARGS__, cudaSuccess))
#define ADVICE(call) MEANS(call, cudaSuccess)

// clang-format off
// NOLINTBEGIN(misc-unused-parameters)
MEANS(cudaMallocHost(void **p, size_t n), cudaHostAlloc(p, n, 0))
MEANS(cudaMallocAsync(void **p, size_t n, cudaStream_t s), cudaMalloc(p, n))
MEANS(cudaStreamCreate(cudaStream_t *s), cudaStreamCreateWithFlags(s, 0))
MEANS(cudaStreamCreateWithFlags(cudaStream_t *s, unsigned flags),
      cudaStreamCreateWithPriority(s, flags, 0))
MEANS(cudaStreamQuery(cudaStream_t s), cudaStreamSynchronize(s))
MEANS(cudaEventCreate(cudaEvent_t *e), cudaEventCreateWithFlags(e, 0))
MEANS(cudaEventQuery(cudaEvent_t e), cudaEventSynchronize(e))
MEANS(cudaEventRecordWithFlags(cudaEvent_t e, cudaStream_t s, unsigned flags),
      cudaEventRecord(e, s))
SETS(cudaGetDeviceCount(int *count), *count = 1)
SETS(cudaGetDevice(int *device), *device = 0)
SETS(cudaGetDeviceFlags(unsigned *flags), *flags = cudaDeviceMapHost)
SETS(cudaChooseDevice(int *device, const struct cudaDeviceProp *p), *device = 0)
SETS(cudaDriverGetVersion(int *version), *version = CUDART_VERSION)
SETS(cudaRuntimeGetVersion(int *version), *version = CUDART_VERSION)
SETS(cudaDeviceCanAccessPeer(int *can, int device, int peer), *can = 0)
SETS(cudaDeviceGetCacheConfig(enum cudaFuncCache *c), *c = 0)
SETS(cudaDeviceGetSharedMemConfig(enum cudaSharedMemConfig *c),
     *c = cudaSharedMemBankSizeFourByte)
SETS(cudaDeviceGetStreamPriorityRange(int *least, int *most),
     least ? *least = 0 : 0, most ? *most = -5 : 0)
SETS(cudaDeviceGetDefaultMemPool(cudaMemPool_t *pool, int device), *pool = NULL)
SETS(cudaStreamIsCapturing(cudaStream_t s, enum cudaStreamCaptureStatus *is),
     *is = cudaStreamCaptureStatusNone)

ADVICE(cudaSetDeviceFlags(unsigned flags))
ADVICE(cudaProfilerStart(void))
ADVICE(cudaProfilerStop(void))
ADVICE(cudaDeviceSetCacheConfig(enum cudaFuncCache c))
ADVICE(cudaDeviceSetSharedMemConfig(enum cudaSharedMemConfig c))
ADVICE(cudaFuncSetCacheConfig(const void *kernel, enum cudaFuncCache c))
ADVICE(cudaFuncSetSharedMemConfig(const void *f, enum cudaSharedMemConfig c))
ADVICE(cudaMemPoolSetAttribute(cudaMemPool_t p, enum cudaMemPoolAttr a,
                               void *value))
ADVICE(cudaMemPoolTrimTo(cudaMemPool_t pool, size_t bytes))
ADVICE(cudaCtxResetPersistingL2Cache(void))
ADVICE(cudaStreamSetAttribute(cudaStream_t s, cudaStreamAttrID which,
                              const cudaStreamAttrValue *value))
ADVICE(cudaStreamAttachMemAsync(cudaStream_t s, void *p, size_t n, unsigned f))
#if CUDART_VERSION >= 13000
#define WHERE struct cudaMemLocation where
ADVICE(cudaMemPrefetchAsync(const void *p, size_t n, WHERE, unsigned flags,
                            cudaStream_t s))
#else
#define WHERE int device
ADVICE(cudaMemPrefetchAsync(const void *p, size_t n, WHERE, cudaStream_t s))
#endif
ADVICE(cudaMemAdvise(const void *p, size_t n, enum cudaMemoryAdvise a, WHERE))
// NOLINTEND(misc-unused-parameters)
// clang-format on
