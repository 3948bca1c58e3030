// Tangled from the chapter sgemm; edit that.
#include "matmul/product.h"
#include <cblas.h>
#include <omp.h>

void cpu_gemv(struct job *job)
{
    int M = (int)job->M, K = (int)job->K, N = (int)job->N;
    if (openblas_get_num_threads() != omp_get_max_threads())
        openblas_set_num_threads(omp_get_max_threads());
    if (M == 1)
        cblas_sgemv(CblasRowMajor, CblasTrans, K, N, 1, job->b, N, job->a, 1, 0,
                    job->c, 1);
    else
        cblas_sgemv(CblasRowMajor, CblasNoTrans, M, K, 1, job->a, K, job->b, 1,
                    0, job->c, 1);
    note_library("%s", openblas_get_config());
}
