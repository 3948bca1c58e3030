// Tangled from the chapter sgemm; edit that.
#include "harness/library.h"
#include "matmul/product.h"
#include "parperf/peak/peak.h"

extern "C" void gpu_peak(struct job *job)
{
    require_success(pp_gpu_multiply_adds(FP32, job->M * job->K * job->N));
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
