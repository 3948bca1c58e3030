// Tangled from the chapter sim-driver; edit that.
#include "gpusim/driver/driver.h"

static _Thread_local struct gpu *stack[32];
static _Thread_local size_t top;

static int number_of(const void *context)
{
    return (int)((const struct gpu *)context - driver.device->gpus);
}

static CUresult require_gpu(CUdevice gpu)
{
    return gpu >= 0 && gpu < driver.device->settings.gpus
               ? CUDA_SUCCESS
               : CUDA_ERROR_INVALID_DEVICE;
}

DRIVER(cuCtxGetDevice, CUdevice *gpu)
{
    *gpu = stack[top] ? number_of(stack[top]) : 0;
    return stack[top] ? CUDA_SUCCESS : CUDA_ERROR_INVALID_CONTEXT;
}

CUresult current_gpu(int *gpu)
{
    TRY(cuCtxGetDevice(gpu));
    return !stack[top]->failure   ? CUDA_SUCCESS
           : stack[top]->asserted ? CUDA_ERROR_ASSERT
                                  : CUDA_ERROR_LAUNCH_FAILED;
}

DRIVER(cuDevicePrimaryCtxRetain, CUcontext *context, CUdevice gpu)
{
    TRY(require_gpu(gpu));
    *context = (CUcontext)&driver.device->gpus[gpu];
    return CUDA_SUCCESS;
}

DRIVER(cuCtxPushCurrent, CUcontext context)
{
    REQUIRE(context && top + 1 < COUNT_OF(stack));
    stack[++top] = (struct gpu *)context;
    return CUDA_SUCCESS;
}

DRIVER(cuCtxPopCurrent, CUcontext *context)
{
    if (!stack[top])
        return CUDA_ERROR_INVALID_CONTEXT;
    if (context)
        *context = (CUcontext)stack[top];
    stack[top] = NULL, top -= top > 0;
    return CUDA_SUCCESS;
}

#if CUDA_VERSION >= 13000
DRIVER(cuCtxCreate, CUcontext *context, UNUSED CUctxCreateParams *more,
       UNUSED unsigned flags, CUdevice gpu)
#else
DRIVER(cuCtxCreate, CUcontext *context, UNUSED unsigned flags, CUdevice gpu)
#endif
{
    TRY(cuDevicePrimaryCtxRetain(context, gpu));
    return cuCtxPushCurrent(*context);
}

DRIVER(cuCtxDestroy, CUcontext context)
{
    CALL;
    REQUIRE(context);
    wait_for_gpu(number_of(context));
    return (CUcontext)stack[top] == context ? cuCtxPopCurrent(NULL)
                                            : CUDA_SUCCESS;
}

DRIVER(cuDevicePrimaryCtxReset, CUdevice gpu)
{
    CALL;
    TRY(require_gpu(gpu));
    wait_for_gpu(gpu);
    reset_gpu(driver.device, gpu, kept_trace());
    return CUDA_SUCCESS;
}

// clang-format off
#define SETS(...) { __VA_ARGS__; return CUDA_SUCCESS; }
DRIVER(cuInit, UNUSED unsigned flags) SETS()
DRIVER(cuCtxGetCurrent, CUcontext *c) SETS(*c = (CUcontext)stack[top])
DRIVER(cuCtxSetCurrent, CUcontext c) SETS(stack[top] = (struct gpu *)c)
DRIVER(cuDevicePrimaryCtxRelease, CUdevice gpu) SETS(TRY(require_gpu(gpu)))
DRIVER(cuDeviceGet, CUdevice *gpu, int n) SETS(TRY(require_gpu(n)); *gpu = n)
DRIVER(cuDeviceGetCount, int *n) SETS(*n = driver.device->settings.gpus)
    // clang-format on

    DRIVER(cuDeviceCanAccessPeer, int *can, CUdevice gpu, CUdevice peer)
{
    TRY(require_gpu(gpu));
    *can = gpu != peer;
    return require_gpu(peer);
}

static CUresult set_peer_access(CUcontext peer, bool allowed)
{
    int gpu;
    TRY(current_gpu(&gpu));
    if (!peer || number_of(peer) == gpu)
        return peer ? CUDA_ERROR_PEER_ACCESS_UNSUPPORTED
                    : CUDA_ERROR_INVALID_DEVICE;
    if ((stack[top]->peers >> number_of(peer) & 1) == allowed)
        return allowed ? CUDA_ERROR_PEER_ACCESS_ALREADY_ENABLED
                       : CUDA_ERROR_PEER_ACCESS_NOT_ENABLED;
    stack[top]->peers ^= 1U << number_of(peer), driver.device->version++;
    return CUDA_SUCCESS;
}

DRIVER(cuCtxEnablePeerAccess, CUcontext peer, UNUSED unsigned flags)
{
    CALL;
    return set_peer_access(peer, true);
}

DRIVER(cuCtxDisablePeerAccess, CUcontext peer)
{
    CALL;
    return set_peer_access(peer, false);
}

static size_t *limit_of(int gpu, CUlimit which)
{
    static size_t others[] = {[CU_LIMIT_PRINTF_FIFO_SIZE] = 1 << 20,
                              [CU_LIMIT_DEV_RUNTIME_PENDING_LAUNCH_COUNT] =
                                  2048,
                              [CU_LIMIT_MAX_L2_FETCH_GRANULARITY] = 64,
                              [CU_LIMIT_PERSISTING_L2_CACHE_SIZE] = 0};
    struct gpu *g = &driver.device->gpus[gpu];
    return which == CU_LIMIT_STACK_SIZE         ? &g->stack_bytes
           : which == CU_LIMIT_MALLOC_HEAP_SIZE ? &g->heap_bytes
           : which < COUNT_OF(others)           ? &others[which]
                                                : NULL;
}

DRIVER(cuCtxSetLimit, CUlimit which, size_t value)
{
    CALL;
    int gpu;
    TRY(current_gpu(&gpu));
    REQUIRE(limit_of(gpu, which) &&
            (which != CU_LIMIT_STACK_SIZE || value < 512 << 10));
    *limit_of(gpu, which) = value, driver.device->version++;
    return CUDA_SUCCESS;
}

DRIVER(cuCtxGetLimit, size_t *value, CUlimit which)
{
    int gpu;
    TRY(current_gpu(&gpu));
    REQUIRE(limit_of(gpu, which));
    *value = *limit_of(gpu, which);
    return CUDA_SUCCESS;
}
