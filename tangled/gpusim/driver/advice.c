// Tangled from the chapter sim-driver; edit that.
#include "gpusim/driver/driver.h"
#include <stdio.h>

#pragma GCC diagnostic ignored "-Wunused-parameter"
#pragma GCC diagnostic ignored "-Wdeprecated-declarations"
// NOLINTBEGIN(misc-unused-parameters)
// clang-format off
#define SETS(...) { __VA_ARGS__; return CUDA_SUCCESS; }
#define ADVICE(name, ...) DRIVER_AS(#name, name, __VA_ARGS__) SETS()
DRIVER(cuCtxGetApiVersion, CUcontext c, unsigned *v) SETS(*v = 3020)
DRIVER(cuCtxGetFlags, unsigned *flags) SETS(*flags = CU_CTX_MAP_HOST)
DRIVER(cuCtxGetStreamPriorityRange, int *least, int *most)
    SETS(least ? *least = 0 : 0; most ? *most = -5 : 0)
DRIVER(cuCtxDetach, CUcontext c) { return cuCtxDestroy(c); }
DRIVER(cuDevicePrimaryCtxGetState, CUdevice gpu, unsigned *flags, int *active)
    SETS(*flags = CU_CTX_MAP_HOST, *active = 1)
DRIVER(cuDeviceComputeCapability, int *major, int *minor, CUdevice gpu)
    SETS(int both = driver.device->settings.card.capability;
         *major = both / 10, *minor = both % 10)
DRIVER(cuDeviceGetPCIBusId, char *id, int room, CUdevice gpu)
    SETS(snprintf(id, room, "0000:%02x:00.0", 1 + gpu))
DRIVER(cuDeviceGetDefaultMemPool, CUmemoryPool *pool, CUdevice gpu)
    { return cuDevicePrimaryCtxRetain((CUcontext *)pool, gpu); }
DRIVER(cuDeviceGetMemPool, CUmemoryPool *pool, CUdevice gpu)
    { return cuDeviceGetDefaultMemPool(pool, gpu); }
DRIVER(cuMemPoolGetAttribute, CUmemoryPool p, CUmemPool_attribute a, void *v)
    SETS(memset(v, 0, a < CU_MEMPOOL_ATTR_RELEASE_THRESHOLD ? 4 : 8))
DRIVER(cuStreamGetCtx, CUstream stream, CUcontext *context)
    { CALL; struct stream *s; TRY(find_stream(stream, &s));
      return cuDevicePrimaryCtxRetain(context, s->gpu); }
ADVICE(cuMemPoolSetAttribute, CUmemoryPool p, CUmemPool_attribute a, void *v)
ADVICE(cuDevicePrimaryCtxSetFlags, CUdevice gpu, unsigned flags)
ADVICE(cuCtxSetCacheConfig, CUfunc_cache c)
ADVICE(cuFuncSetCacheConfig, CUfunction f, CUfunc_cache c)
ADVICE(cuFuncSetSharedMemConfig, CUfunction f, CUsharedconfig c)
ADVICE(cuFuncSetBlockShape, CUfunction f, int x, int y, int z)
ADVICE(cuStreamAttachMemAsync, CUstream s, CUdeviceptr p, size_t n, unsigned f)
EXPORTED CUresult cuProfilerStart(void), cuProfilerStop(void);
ADVICE(cuProfilerStart, void) ADVICE(cuProfilerStop, void)
    // clang-format on
    // NOLINTEND(misc-unused-parameters)
