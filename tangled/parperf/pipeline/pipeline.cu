// Tangled from the chapter first-program; edit that.
#include "parperf/core/call.cuh"
#include "parperf/pipeline/pp_pipeline.h"

static void follow(pp_call *call, cudaStream_t later, cudaStream_t earlier)
{
    cudaEvent_t event = NULL;
    if (pp_ok(call, cudaEventCreate(&event, cudaEventDisableTiming))) {
        pp_ok(call, cudaEventRecord(event, earlier));
        pp_ok(call, cudaStreamWaitEvent(later, event));
    }
    if (event)
        pp_ok(call, cudaEventDestroy(event));
}

extern "C" pp_status pp_pipeline_cuda(const pp_gpu *gpu, size_t n, size_t each,
                                      const char *in, char *out, size_t piece,
                                      pp_stage *stage, void *context)
{
    pp_call call = pp_begin(gpu), ending = call;
    size_t room = 256 * tiles_in(piece * each, 256);
    char *work = (char *)pp_work(&call, 3 * room);
    cudaStream_t streams[3] = {};
    for (cudaStream_t &s : streams)
        if (pp_ok(&call) &&
            pp_ok(&call, cudaStreamCreateWithFlags(&s, cudaStreamNonBlocking)))
            follow(&call, s, call.stream);
    for (size_t first = 0; first < n && pp_ok(&call); first += piece) {
        size_t turn = first / piece % 3, count = smaller(piece, n - first);
        char *here = work + turn * room;
        if (pp_ok(&call, cudaMemcpyAsync(here, in + first * each, count * each,
                                         cudaMemcpyDefault, streams[turn])))
            call.status = stage(streams[turn], here, first, count, context);
        cudaError_t of_stage = cudaPeekAtLastError();
        if (pp_ok(&call,
                  of_stage == call.callers_error ? cudaSuccess : of_stage))
            pp_ok(&call, cudaMemcpyAsync(out + first * each, here, count * each,
                                         cudaMemcpyDefault, streams[turn]));
    }
    for (cudaStream_t s : streams)
        if (s)
            follow(&ending, call.stream, s), cudaStreamDestroy(s);
    return pp_end(&call) ? call.status : ending.status;
}
