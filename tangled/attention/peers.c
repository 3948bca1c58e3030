// Tangled from the chapter attention; edit that.
#include "attention/job.h"
#include "attention/pytorch.h"
#include <string.h>

static void by_pytorch(const struct job *job, const char *where)
{
    const struct attention *a = &job->whole;
    struct heads h = {PP_FP64, false, 1,    a->m, a->n, a->dk,
                      a->dv,   0,     a->q, a->k, a->v, a->r};
    ask_pytorch(h, where, "any");
}

void cpu_pytorch(struct job *job)
{
    by_pytorch(job, "cpu");
}

void gpu_pytorch(struct job *job)
{
    bool alone = timed_phase && strcmp(timed_phase, "compute") == 0;
    by_pytorch(job, alone ? "gpu" : "copies");
}
