// Tangled from chapters/13-matmul.nw; edit that file.
#include "harness/launch.cuh"
#include "matmul/blas.h"
#include <cublas_v2.h>

static void check(cublasStatus_t status)
{
    if (status != CUBLAS_STATUS_SUCCESS)
        die(WRONG, "cuBLAS: %s", cublasGetStatusString(status));
}

void cublas_product(float *c, const float *a, const float *b, int m, int n,
                    int p)
{
    static cublasHandle_t handle;
    static int version;
    if (!handle) {
        check(cublasCreate(&handle));
        check(cublasSetMathMode(handle, CUBLAS_DEFAULT_MATH));
        check(cublasGetVersion(handle, &version));
    }
    const float one = 1, zero = 0;
    check(cublasSgemm(handle, CUBLAS_OP_N, CUBLAS_OP_N, p, m, n, &one, b, p, a,
                      n, &zero, c, p));
    note_library("cuBLAS %d.%d.%d, default math mode (FP32)", version / 10000,
                 version / 100 % 100, version % 100);
}
