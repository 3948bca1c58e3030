// Tangled from the chapter transpose; edit that.
#include "harness/cublas.cuh"
#include "transpose/job.h"

extern "C" void gpu_cublas(struct job *job)
{
    const cuComplex one = {1, 0}, zero = {0, 0};
    cuComplex *out = (cuComplex *)job->gpu_out;
    int n = (int)job->n;
    check_cublas(cublasCgeam(cublas(), CUBLAS_OP_C, CUBLAS_OP_N, n, n, &one,
                             (cuComplex *)job->gpu_in, n, &zero, out, n, out,
                             n));
}
