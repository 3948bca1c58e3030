// Tangled from the chapter first-program; edit that.
#include "parperf/core/core.h"
#include "parperf/pipeline/pp_pipeline.h"

pp_status pp_pipeline_cuda(const pp_gpu *, size_t n, size_t each,
                           const char *in, char *out, size_t piece, pp_stage *,
                           void *context);

pp_status pp_pipeline(const pp_gpu *gpu, size_t n, size_t each, const void *in,
                      void *out, size_t piece, pp_stage *stage, void *context)
{
    if (!each || !piece || !stage || n > PTRDIFF_MAX / 4 / each ||
        (n && (!in || !out)))
        return PP_BAD_ARGUMENT;
    if (!PP_APART(2, pp_space(gpu, pp_pipeline_work(each, smaller(piece, n))),
                  pp_array(out, each, n),
                  pp_array(in, each, in == out ? 0 : n)))
        return PP_BAD_ARGUMENT;
    return PP_WITH_CUDA(pp_pipeline_cuda(gpu, n, each, in, out,
                                         smaller(piece, n), stage, context));
}

size_t pp_pipeline_work(size_t each, size_t piece)
{
    return pp_with_slack(3 * (piece * each + 256));
}
