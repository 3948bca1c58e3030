// Tangled from the chapter sim-runtime; edit that.
#include "gpusim/runtime/runtime.h"

CUcontext context_of(int gpu)
{
    CUcontext context = NULL;
    cuDevicePrimaryCtxRetain(&context, gpu);
    return context;
}

int gpu_in_use(void)
{
    int gpu = 0;
    if (cuCtxGetDevice(&gpu) != CUDA_SUCCESS)
        cuCtxSetCurrent(context_of(0));
    return gpu;
}

// clang-format off
API(cudaSetDevice, (int gpu),
    THEN(cuDeviceGet(&gpu, gpu), cuCtxSetCurrent(context_of(gpu))))
SETS(cudaGetDevice, (int *gpu), *gpu = gpu_in_use())
API(cudaGetDeviceCount, (int *count), cuDeviceGetCount(count))
API(cudaDriverGetVersion, (int *version), cuDriverGetVersion(version))
SETS(cudaRuntimeGetVersion, (int *version), *version = CUDART_VERSION)
API(cudaDeviceSynchronize, (void), cuCtxSynchronize())
API(cudaDeviceSetLimit, (enum cudaLimit which, size_t value),
    cuCtxSetLimit((CUlimit)which, value))
API(cudaDeviceGetLimit, (size_t *value, enum cudaLimit which),
    cuCtxGetLimit(value, (CUlimit)which))
API(cudaDeviceGetAttribute, (int *answer, enum cudaDeviceAttr which, int gpu),
    cuDeviceGetAttribute(answer, (CUdevice_attribute)which, gpu))
API(cudaDeviceCanAccessPeer, (int *can, int gpu, int peer),
    cuDeviceCanAccessPeer(can, gpu, peer))
API(cudaDeviceEnablePeerAccess, (int peer, unsigned flags),
    cuCtxEnablePeerAccess(context_of(peer), flags))
API(cudaDeviceDisablePeerAccess, (int peer),
    cuCtxDisablePeerAccess(context_of(peer)))

#if CUDART_VERSION >= 12000
IN_STREAM(cudaGetDriverEntryPointByVersion,
    (const char *name, void **function, unsigned version,
     unsigned long long flags, enum cudaDriverEntryPointQueryResult *result),
    cuGetProcAddress(name, function, (int)version, flags, (void *)result))
IN_STREAM(cudaGetDriverEntryPoint,
    (const char *name, void **function, unsigned long long flags,
     enum cudaDriverEntryPointQueryResult *result),
    cuGetProcAddress(name, function, CUDART_VERSION, flags, (void *)result))
#endif
// clang-format on
