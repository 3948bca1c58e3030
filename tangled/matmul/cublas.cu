// Tangled from chapters/13-matmul.nw; edit that file.
#include "harness/launch.cuh"
#include "matmul/product.h"
#include <cublas_v2.h>

static void check(cublasStatus_t status)
{
    if (status != CUBLAS_STATUS_SUCCESS)
        die(WRONG, "cuBLAS: %s", cublasGetStatusString(status));
}

void multiply_cublas(struct job *job)
{
    static cublasHandle_t handle;
    static int version;
    if (!handle) {
        check(cublasCreate(&handle));
        check(cublasSetMathMode(handle, CUBLAS_DEFAULT_MATH));
        check(cublasGetVersion(handle, &version));
    }
    const float one = 1, zero = 0;
    int m = (int)job->m, n = (int)job->n, p = (int)job->p;
    check(cublasSgemm(handle, CUBLAS_OP_N, CUBLAS_OP_N, p, m, n, &one,
                      job->gpu_b, p, job->gpu_a, n, &zero, job->gpu_c, p));
    note_library("cuBLAS %d.%d.%d, default math mode (FP32)", version / 10000,
                 version / 100 % 100, version % 100);
}
