// Tangled from the chapter attention; edit that.
#include "attention/job.h"
#include "attention/pytorch.h"
#include <omp.h>
#include <string.h>

static void by_pytorch(const struct job *job, const char *where)
{
    const struct attention *a = &job->whole;
    struct heads h = {PP_FP64,     .count = 1,  .m = a->m, .n = a->n,
                      .dk = a->dk, .dv = a->dv, .q = a->q, .k = a->k,
                      .v = a->v,   .r = a->r};
    ask_pytorch(&(struct torch_job){h, where, "any", .pass = "forward"});
}

void cpu_pytorch(struct job *job)
{
    by_pytorch(job, "cpu");
}

void gpu_pytorch(struct job *job)
{
    bool alone = timed_phase && strcmp(timed_phase, "compute") == 0;
    int threads = omp_get_max_threads();
    omp_set_num_threads(1); // the helper takes as many as we have
    omp_pause_resource_all(omp_pause_soft);
    by_pytorch(job, alone ? "gpu" : "copies");
    omp_set_num_threads(threads);
}
