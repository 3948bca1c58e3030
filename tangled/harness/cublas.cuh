// Tangled from the chapter harness; edit that.
// NVIDIA's library of matrix operations, as a peer.
#pragma once
#include "harness/launch.cuh"
#include <cublas_v2.h>

cublasHandle_t cublas(); // also records the library's version and mode
void check_cublas(cublasStatus_t status);

// C = A B, where A is m by n and B is n by p.
inline void cublas_by_rows(float *c, const float *a, const float *b, int m,
                           int n, int p)
{
    const float one = 1, zero = 0;
    check_cublas(cublasSgemm(cublas(), CUBLAS_OP_N, CUBLAS_OP_N, p, m, n, &one,
                             b, p, a, n, &zero, c, p));
}
