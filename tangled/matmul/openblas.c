// Tangled from the chapter matmul; edit that.
#include "matmul/product.h"
#include <cblas.h>
#include <omp.h>

void cpu_openblas(struct job *job)
{
    int M = (int)job->M, K = (int)job->K, N = (int)job->N;
    if (openblas_get_num_threads() != omp_get_max_threads())
        openblas_set_num_threads(omp_get_max_threads());
    cblas_sgemm(CblasRowMajor, CblasNoTrans, CblasNoTrans, M, N, K, 1, job->a,
                K, job->b, N, 0, job->c, N);
    note_library("%s", openblas_get_config());
}
