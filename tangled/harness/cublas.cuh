// Tangled from the chapter harness; edit that.
// NVIDIA's library of matrix operations, as a peer.
#pragma once
#include "harness/launch.cuh"
#include <cublas_v2.h>

cublasHandle_t cublas(); // also records the library's version and mode
void check_cublas(cublasStatus_t status);

// C = A B, where A is M by K and B is K by N.
inline void cublas_by_rows(float *c, const float *a, const float *b, int M,
                           int K, int N)
{
    const float one = 1, zero = 0;
    check_cublas(cublasSgemm(cublas(), CUBLAS_OP_N, CUBLAS_OP_N, N, M, K, &one,
                             b, N, a, K, &zero, c, N));
}
