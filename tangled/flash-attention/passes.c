// Tangled from the chapter flash-attention; edit that.
#include "flash-attention/job.h"
#include "harness/options.h"
#include "parperf/attention/backward/backward.h"

static void both_passes(const struct job *j, enum backward_way way)
{
    pp_attention_arguments x = arguments_of(j, GPU);
    pp_attention_gradients d = {j->gpu_dr,
                                j->gpu_dq,
                                j->gpu_dk,
                                j->gpu_dv,
                                .bias = j->gpu_dbias,
                                .summed_over_batch = true};
    size_t forward =
        pp_attention_work(x.precision, j->count, j->m, j->n, j->d, j->d);
    size_t backward = j->back ? pp_attention_backward_work(&x, &d) : 0;
    pp_gpu gpu = gpu_with_work(forward > backward ? forward : backward);
    require_success(pp_attention_with(&gpu, &x));
    bool alone = options.timed && pass_is("backward");
    if (alone)
        gpu_get_ready(!options.warm), gpu_start();
    if (j->back)
        require_success(pp_backward_by(&gpu, &x, &d, way));
    if (alone)
        claim_seconds(gpu_stop());
}

// clang-format off
void gpu_back_lines(struct job *job) { both_passes(job, BY_LINES); }
void gpu_back_tf32x3(struct job *job) { both_passes(job, IN_TF32); }
void gpu_back_halves(struct job *job) { both_passes(job, IN_HALVES); }
void gpu_library(struct job *job) { both_passes(job, BEST_WAY); }
