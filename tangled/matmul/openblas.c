// Tangled from the chapter matmul; edit that.
#include "matmul/product.h"
#include <cblas.h>
#include <omp.h>

void cpu_openblas(struct job *job)
{
    int m = (int)job->m, n = (int)job->n, p = (int)job->p;
    if (openblas_get_num_threads() != omp_get_max_threads())
        openblas_set_num_threads(omp_get_max_threads());
    cblas_sgemm(CblasRowMajor, CblasNoTrans, CblasNoTrans, m, p, n, 1, job->a,
                n, job->b, p, 0, job->c, p);
    note_library("%s", openblas_get_config());
}
