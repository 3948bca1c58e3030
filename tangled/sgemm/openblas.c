// Tangled from the chapter sgemm; edit that.
#include "matmul/product.h"
#include <cblas.h>
#include <omp.h>

void cpu_gemv(struct job *job)
{
    int m = (int)job->m, n = (int)job->n, p = (int)job->p;
    if (openblas_get_num_threads() != omp_get_max_threads())
        openblas_set_num_threads(omp_get_max_threads());
    if (m == 1)
        cblas_sgemv(CblasRowMajor, CblasTrans, n, p, 1, job->b, p, job->a, 1, 0,
                    job->c, 1);
    else
        cblas_sgemv(CblasRowMajor, CblasNoTrans, m, n, 1, job->a, n, job->b, 1,
                    0, job->c, 1);
    note_library("%s", openblas_get_config());
}
