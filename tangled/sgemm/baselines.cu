// Tangled from chapters/15-sgemm.nw; edit that file.
#include "ceilings/peak.h"
#include "matmul/product.h"

extern "C" void gpu_peak(struct job *job)
{
    gpu_multiply_adds(FP32, job->m * job->n * job->p);
}

extern "C" void gpu_naive(struct job *job)
{
    multiply_naive(job);
}

#if HAVE_cublas
extern "C" void gpu_cublas(struct job *job)
{
    multiply_cublas(job);
}
#endif
