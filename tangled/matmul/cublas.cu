// Tangled from chapters/13-matmul.nw; edit that file.
#include "harness/cublas.cuh"
#include "matmul/blas.h"

void cublas_product(float *c, const float *a, const float *b, int m, int n,
                    int p)
{
    const float one = 1, zero = 0;
    check_cublas(cublasSgemm(cublas(), CUBLAS_OP_N, CUBLAS_OP_N, p, m, n, &one,
                             b, p, a, n, &zero, c, p));
}
