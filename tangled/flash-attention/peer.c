// Tangled from the chapter flash-attention; edit that.
#include "attention/pytorch.h"
#include "flash-attention/job.h"

void gpu_pytorch(struct job *job)
{
    ask_pytorch(heads_of(job, CPU), "gpu", "any");
}

void gpu_pytorch_unfused(struct job *job)
{
    ask_pytorch(heads_of(job, CPU), "gpu", "unfused");
}
