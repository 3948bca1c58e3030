// Tangled from the chapter flash-attention; edit that.
#include "attention/pytorch.h"
#include "flash-attention/job.h"

static void by_pytorch(const struct job *j, const char *ways)
{
    ask_pytorch(&(struct torch_job){heads_of(j, CPU),
                                    "gpu",
                                    ways,
                                    pass_name,
                                    j->biases,
                                    j->dr,
                                    {j->dq, j->dk, j->dv, j->dbias}});
}

// clang-format off
void gpu_pytorch(struct job *job) { by_pytorch(job, "any"); }
void gpu_pytorch_unfused(struct job *job) { by_pytorch(job, "unfused"); }
