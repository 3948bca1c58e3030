// Tangled from the chapter sim-driver; edit that.
#include "gpusim/driver/driver.h"

static _Thread_local CUstreamCaptureMode thread_mode;

CUresult break_capture(struct capture *c, int error, const char *why)
{
    c->broken = true;
    return misuse(error, kept_trace(),
                  "a stream is being captured, and %s %s\nmove the call out of "
                  "the capture, or use "
                  "its Async form in the captured stream",
                  caller(), why);
}

CUresult refuse_in_capture(void)
{
    const struct device *d = driver.device;
    for (size_t i = 0;
         thread_mode != CU_STREAM_CAPTURE_MODE_RELAXED && i < d->stream_count;
         i++) {
        struct capture *c = d->streams[i]->capture;
        if (c && c->strict && pthread_equal(c->thread, pthread_self()))
            return break_capture(c, CUDA_ERROR_STREAM_CAPTURE_UNSUPPORTED,
                                 "cannot be part of a graph");
    }
    return CUDA_SUCCESS;
}

DRIVER(cuThreadExchangeStreamCaptureMode, CUstreamCaptureMode *mode)
{
    CUstreamCaptureMode old = thread_mode;
    thread_mode = *mode, *mode = old;
    return CUDA_SUCCESS;
}

DRIVER(cuStreamBeginCapture, CUstream stream, CUstreamCaptureMode mode)
{
    CALL;
    static uint64_t count;
    struct stream *s;
    TRY(find_stream(stream, &s));
    if (s->is_default)
        return misuse(CUDA_ERROR_STREAM_CAPTURE_UNSUPPORTED, kept_trace(),
                      "the default stream cannot be captured\nmake a stream "
                      "with cudaStreamCreate");
    if (s->capture)
        return CUDA_ERROR_ILLEGAL_STATE;
    struct capture c = {zeroed(1, sizeof *c.graph), s, ++count,
                        mode != CU_STREAM_CAPTURE_MODE_RELAXED,
                        .thread = pthread_self()};
    s->capture = copy_of(&c, sizeof c);
    return CUDA_SUCCESS;
}

DRIVER(cuStreamEndCapture, CUstream stream, CUgraph *graph)
{
    CALL;
    struct stream *s;
    TRY(find_stream(stream, &s));
    struct capture *c = s->capture;
    *graph = NULL;
    if (!c || c->origin != s)
        return c ? CUDA_ERROR_STREAM_CAPTURE_UNMATCHED
                 : CUDA_ERROR_ILLEGAL_STATE;
    struct graph *g = c->graph;
    bool joined = end_capture(driver.device, c);
    if (joined && !c->broken)
        return *graph = (CUgraph)g, CUDA_SUCCESS;
    free_graph(g);
    return c->broken
               ? CUDA_ERROR_STREAM_CAPTURE_INVALIDATED
               : misuse(CUDA_ERROR_STREAM_CAPTURE_UNJOINED, kept_trace(),
                        "the capture ends while another stream has work that "
                        "this one does not wait "
                        "for\nrecord an event there, and wait for it here");
}

DRIVER(cuStreamIsCapturing, CUstream stream, CUstreamCaptureStatus *status)
{
    CALL;
    struct stream *s;
    TRY(find_stream(stream, &s));
    *status = !s->capture          ? CU_STREAM_CAPTURE_STATUS_NONE
              : s->capture->broken ? CU_STREAM_CAPTURE_STATUS_INVALIDATED
                                   : CU_STREAM_CAPTURE_STATUS_ACTIVE;
    return CUDA_SUCCESS;
}

#if CUDA_VERSION >= 13000
DRIVER(cuStreamGetCaptureInfo, CUstream stream, CUstreamCaptureStatus *status,
       cuuint64_t *id, CUgraph *graph, const CUgraphNode **frontier,
       const CUgraphEdgeData **edges, size_t *count)
{
    if (edges)
        *edges = NULL;
#else
DRIVER(cuStreamGetCaptureInfo_v2, CUstream stream,
       CUstreamCaptureStatus *status, cuuint64_t *id, CUgraph *graph,
       const CUgraphNode **frontier, size_t *count)
{
#endif
    CALL;
    struct stream *s;
    TRY(find_stream(stream, &s));
    if (s->capture && id)
        *id = s->capture->id;
    if (s->capture && graph)
        *graph = (CUgraph)s->capture->graph;
    if (s->capture && frontier)
        *frontier = (CUgraphNode *)s->frontier;
    if (s->capture && count)
        *count = s->frontier_count;
    return cuStreamIsCapturing(stream, status);
}
