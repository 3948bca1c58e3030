// Tangled from the chapter operators; edit that.
#include "operators/rows.h"

void running_sums(float *b, const float *a, size_t rows)
{
    for (size_t i = 0; i < rows; i++) {
        float accum = 0;
        for (size_t e = i * WIDTH; e < (i + 1) * WIDTH; e++)
            b[e] = accum += a[e] * a[e];
    }
}

void cpu_sums(struct job *job)
{
    running_sums(job->b, job->a, job->rows);
}
