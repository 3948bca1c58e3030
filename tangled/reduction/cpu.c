// Tangled from chapters/05-reduction.nw; edit that file.
#include "reduction/job.h"

void cpu_serial(struct job *job)
{
    float sum = 0;
    for (size_t i = 0; i < job->n; i++)
        sum += job->x[i];
    *job->sum = sum;
}

void cpu_threads(struct job *job)
{
    double sum = 0;
#pragma omp parallel for simd reduction(+ : sum)
    for (size_t i = 0; i < job->n; i++)
        sum += job->x[i];
    *job->sum = (float)sum;
}
