// Tangled from the chapter matmul; edit that.
#include "harness/cublas.cuh"
#include "matmul/product.h"

void multiply_cublas(struct job *j)
{
    cublas_by_rows(j->gpu_c, j->gpu_a, j->gpu_b, j->M, j->K, j->N);
}
