// Tangled from the chapter operators; edit that.
#include "operators/rows.h"
#include <math.h>
#include <stdio.h>
#include <string.h>

struct verdict rows_check(struct job *job, const struct rung *rung)
{
    size_t rows = job->rows, wrong = 0;
    int kind = rung->kind;
    double bound = 0x1p-24 * (kind == SUMS ? 65 : kind == RECURRENCE ? 5 : 0);
    double worst = 0;
#pragma omp parallel for reduction(+ : wrong) reduction(max : worst)
    for (size_t i = 0; i < rows; i++) {
        // compare row i with the reference
        double exact = 0;
        for (size_t j = 0; j < WIDTH; j++) {
            double a = job->a[i * WIDTH + j];
            exact = (kind == SUMS ? exact : sqrt(exact)) + a * a;
            double error = kind == TRANSPOSE
                               ? fabs(job->b[j * rows + i] - a)
                               : fabs(job->b[i * WIDTH + j] - exact);
            wrong += !(error <= bound * exact);
            worst = error > worst * exact ? error / exact : worst;
        }
    }
    struct verdict v = {.right = wrong == 0, .error = worst};
    snprintf(v.why, sizeof v.why, "%zu elements are out of bounds", wrong);
    return v;
}

void cpu_copy(struct job *job)
{
#pragma omp parallel for
    for (size_t i = 0; i < job->rows; i += 4096)
        memcpy(job->b + i * WIDTH, job->a + i * WIDTH,
               smaller(4096, job->rows - i) * WIDTH * sizeof(float));
}
