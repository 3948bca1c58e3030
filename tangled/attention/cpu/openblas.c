// Tangled from the chapter attention; edit that.
#include "attention/cpu/loops.h"
#include <cblas.h>

static void use_one_thread(void)
{
    if (openblas_get_num_threads() != 1)
        openblas_set_num_threads(1);
    note_library("%s", openblas_get_config());
}

static void with_dgemm(struct job *job)
{
    const struct attention *a = &job->mine;
    size_t band = knob("band"), n = a->n, dk = a->dk, dv = a->dv;
    double *s = workspace(smaller(band, a->m) * n, sizeof(double)),
           sums[MOST_BAND];
    for (size_t i0 = 0; i0 < a->m; i0 += band) {
        size_t rows = smaller(band, a->m - i0);
        cblas_dgemm(CblasRowMajor, CblasNoTrans, CblasTrans, rows, n, dk,
                    base_two_scale(dk), a->q + i0 * dk, dk, a->k, dk, 0, s, n);
        for (size_t i = 0; i < rows; i++)
            sums[i] = best_loops()->weigh(s + i * n, n);
        cblas_dgemm(CblasRowMajor, CblasNoTrans, CblasNoTrans, rows, dv, n, 1,
                    s, n, a->v, dv, 0, a->r + i0 * dv, dv);
        for (size_t i = 0; i < rows; i++)
            for (size_t d = 0; d < dv; d++)
                a->r[(i0 + i) * dv + d] /= sums[i];
    }
}

void cpu_openblas(struct job *job)
{
    use_one_thread();
    on_all_ranks(job, with_dgemm);
}

void cpu_square_dgemm(struct job *job)
{
    const struct attention *a = &job->whole;
    size_t n = square_side((size_t[]){a->m, a->n, a->dk, a->dv});
    double *x = workspace(3 * n * n, sizeof(double)); // as job_poison filled it
    use_one_thread();
    cblas_dgemm(CblasRowMajor, CblasNoTrans, CblasNoTrans, n, n, n, 1, x, n,
                x + n * n, n, 0, x + 2 * n * n, n);
}
