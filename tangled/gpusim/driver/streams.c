// Tangled from the chapter sim-driver; edit that.
#include "gpusim/driver/driver.h"

CUresult find_stream(CUstream handle, struct stream **found)
{
    static _Thread_local struct stream *own[MOST_GPUS];
    struct device *d = driver.device;
    int gpu;
    TRY(cuCtxGetDevice(&gpu));
    if (handle == CU_STREAM_PER_THREAD || (!handle && calls_per_thread())) {
        if (!own[gpu] || own[gpu]->destroyed)
            own[gpu] = new_stream(d, gpu, true);
        return *found = own[gpu], CUDA_SUCCESS;
    }
    *found = !handle || handle == CU_STREAM_LEGACY ? d->gpus[gpu].default_stream
                                                   : (struct stream *)handle;
    for (size_t i = 0; i < d->stream_count; i++)
        if (d->streams[i] == *found && !(*found)->destroyed)
            return CUDA_SUCCESS;
    return misuse(
        CUDA_ERROR_INVALID_HANDLE, NULL,
        "%s is given a stream that was never created, or has been destroyed\n"
        "cudaDeviceReset destroys every stream",
        caller());
}

DRIVER(cuStreamCreateWithPriority, CUstream *made, unsigned flags, int priority)
{
    CALL;
    int gpu;
    TRY(current_gpu(&gpu));
    struct stream *s =
        new_stream(driver.device, gpu, !(flags & CU_STREAM_NON_BLOCKING));
    s->priority = MIN(MAX(priority, -5), 0), *made = (CUstream)s;
    return CUDA_SUCCESS;
}

DRIVER(cuStreamCreate, CUstream *made, unsigned flags)
{
    return cuStreamCreateWithPriority(made, flags, 0);
}

#define WITH_STREAM(...)              \
    {                                 \
        CALL;                         \
        struct stream *s;             \
        TRY(find_stream(stream, &s)); \
        return __VA_ARGS__;           \
    }
// clang-format off
DRIVER(cuStreamDestroy, CUstream stream)
WITH_STREAM((s->destroyed = (CUstream)s == stream) ? CUDA_SUCCESS
                                                   : CUDA_ERROR_INVALID_HANDLE)
DRIVER(cuStreamGetFlags, CUstream stream, unsigned *flags)
WITH_STREAM(*flags = s->blocking ? 0 : CU_STREAM_NON_BLOCKING, CUDA_SUCCESS)
DRIVER(cuStreamGetPriority, CUstream stream, int *priority)
WITH_STREAM(*priority = s->priority, CUDA_SUCCESS)
// clang-format on

DRIVER(cuLaunchHostFunc, CUstream stream, CUhostFn function, void *argument)
{
    CALL;
    return enqueue(stream, &(struct command){CALL_HOST, .function = function,
                                             .argument = argument});
}

struct callback {
    CUstreamCallback function;
    CUstream stream;
    void *argument;
};

static void call_back(void *callback)
{
    const struct callback *c = callback;
    c->function(c->stream, CUDA_SUCCESS, c->argument);
    free(callback);
}

DRIVER(cuStreamAddCallback, CUstream stream, CUstreamCallback function,
       void *argument, UNUSED unsigned flags)
{
    CALL;
    return cuLaunchHostFunc(
        stream, call_back,
        copy_of(&(struct callback){function, stream, argument},
                sizeof(struct callback)));
}
