// Tangled from the chapter histogram; edit that.
#include "histogram/job.h"

static void in_chunks(struct job *job, size_t chunk)
{
#pragma omp parallel for
    for (size_t h = 0; h < job->bins; h++)
        job->hist[h] = 0;
    for (size_t first = 0; first < job->bins; first += chunk) {
        size_t count = smaller(chunk, job->bins - first);
#pragma omp parallel for
        for (size_t i = 0; i < job->n; i++)
            if (job->ind[i] - first < count) {
#pragma omp atomic
                job->hist[job->ind[i]] += job->val[i];
            }
    }
}

void cpu_one_pass(struct job *job)
{
    in_chunks(job, job->bins);
}

void cpu_multi_pass(struct job *job)
{
    in_chunks(job, chunk_length(job));
}

void cpu_read(struct job *job)
{
    size_t found = 0;
#pragma omp parallel for simd reduction(+ : found)
    for (size_t i = 0; i < job->n; i++)
        found += (job->ind[i] == 0) & (job->val[i] > 0);
    job->hist[0] = (float)found; // or the compiler would drop the loop
}
