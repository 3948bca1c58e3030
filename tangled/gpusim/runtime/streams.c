// Tangled from the chapter sim-runtime; edit that.
#include "gpusim/runtime/runtime.h"
#include <stdio.h>
#include <unistd.h>

static struct CUstream_st streams[MOST_STREAMS] = {[1] = {.number = 1}};
static int stream_count = 2; // the default stream, and cudaStreamPerThread

cudaStream_t stream_for(cudaStream_t handle)
{
    cudaStream_t s = !handle || handle == cudaStreamLegacy ? streams
                     : handle == cudaStreamPerThread       ? streams + 1
                                                           : handle;
    if ((uintptr_t)s - (uintptr_t)streams >= stream_count * sizeof *s ||
        s->destroyed)
        return NULL;
    for (int i = 1; s == streams && i < stream_count; i++)
        if (!streams[i].flags)
            merge_views(&s->view, &streams[i].view);
    if (!s->flags)
        merge_views(&s->view, &streams->view);
    return s;
}

static void wait_for_view(const struct view *view)
{
    merge_views(&host_view, view);
    forget_finished_work();
    flush_printf();
}

void wait_for(cudaStream_t s)
{
    for (int i = 0; !s && i < stream_count; i++)
        merge_views(&host_view, &streams[i].view);
    wait_for_view(s ? &s->view : &host_view);
}

#define STREAM(s)               \
    CALL;                       \
    if (!((s) = stream_for(s))) \
    return fail(cudaErrorInvalidResourceHandle)

cudaError_t cudaDeviceSynchronize(void)
{
    CALL;
    wait_for(NULL);
    return device_error();
}

cudaError_t cudaStreamSynchronize(cudaStream_t s)
{
    STREAM(s);
    wait_for(s);
    return device_error();
}

cudaError_t cudaStreamCreateWithPriority(cudaStream_t *made, unsigned flags,
                                         int priority)
{
    CALL;
    int i = 2;
    while (i < stream_count && !(streams[i].destroyed && all_finished(i)))
        i++;
    if (i == MOST_STREAMS)
        stop(NOT_SIMULATED,
             "%s: more than %d streams at once are not simulated",
             trace_name(kept_trace()), MOST_STREAMS - 2);
    stream_count += i == stream_count;
    streams[i] = (struct CUstream_st){
        .number = i, flags & cudaStreamNonBlocking, priority};
    *made = &streams[i];
    return cudaSuccess;
}

cudaError_t cudaStreamDestroy(cudaStream_t s)
{
    STREAM(s);
    s->destroyed = s->number > 1;
    return s->destroyed ? cudaSuccess : fail(cudaErrorInvalidResourceHandle);
}

cudaError_t cudaStreamGetFlags(cudaStream_t s, unsigned *flags)
{
    STREAM(s);
    *flags = s->flags;
    return cudaSuccess;
}

cudaError_t cudaStreamGetPriority(cudaStream_t s, int *priority)
{
    STREAM(s);
    *priority = s->priority;
    return cudaSuccess;
}

struct CUevent_st {
    struct view view;
    double when; // 0 until it is recorded
    unsigned flags;
};

cudaError_t cudaEventCreateWithFlags(cudaEvent_t *made, unsigned flags)
{
    *made = zeroed(1, sizeof **made);
    (*made)->flags = flags;
    return cudaSuccess;
}

cudaError_t cudaEventDestroy(cudaEvent_t e)
{
    free(e);
    return e ? cudaSuccess : fail(cudaErrorInvalidResourceHandle);
}

cudaError_t cudaEventRecord(cudaEvent_t e, cudaStream_t s)
{
    STREAM(s);
    if (!e)
        return fail(cudaErrorInvalidResourceHandle);
    e->view = s->view, e->when = seconds_now();
    return cudaSuccess;
}

cudaError_t cudaStreamWaitEvent(cudaStream_t s, cudaEvent_t e,
                                UNUSED unsigned flags)
{
    STREAM(s);
    if (e)
        merge_views(&s->view, &e->view);
    return e ? cudaSuccess : fail(cudaErrorInvalidResourceHandle);
}

cudaError_t cudaEventSynchronize(cudaEvent_t e)
{
    CALL;
    if (e)
        wait_for_view(&e->view);
    return e ? device_error() : fail(cudaErrorInvalidResourceHandle);
}

cudaError_t cudaEventElapsedTime(float *milliseconds, cudaEvent_t from,
                                 cudaEvent_t to)
{
    static bool told;
    if (!from || !to || !from->when || !to->when ||
        ((from->flags | to->flags) & cudaEventDisableTiming))
        return fail(cudaErrorInvalidResourceHandle);
    if (!told && !one_line && isatty(STDERR_FILENO))
        say("gpusim: the program's times are the simulator's, not a GPU's");
    told = true;
    *milliseconds = (float)(1e3 * (to->when - from->when));
    return cudaSuccess;
}

cudaError_t cudaLaunchHostFunc(cudaStream_t s, cudaHostFn_t function,
                               void *data)
{
    STREAM(s);
    struct view before = host_view;
    merge_views(&host_view, &s->view);
    flush_printf();
    hide_pages(true);
    function(data);
    host_view = before;
    return cudaSuccess;
}

struct callback {
    cudaStreamCallback_t function;
    cudaStream_t stream;
    void *data;
};

static void call_back(void *callback)
{
    const struct callback *c = callback;
    c->function(c->stream, device_error(), c->data);
}

cudaError_t cudaStreamAddCallback(cudaStream_t s, cudaStreamCallback_t function,
                                  void *data, UNUSED unsigned flags)
{
    return cudaLaunchHostFunc(s, call_back,
                              &(struct callback){function, s, data});
}
