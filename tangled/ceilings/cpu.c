// Tangled from the chapter ceilings; edit that.
#include "ceilings/job.h"
#include <omp.h>
#include <string.h>

void cpu_copy(struct job *job)
{
#pragma omp parallel
    {
        size_t share = tiles_in(job->n, omp_get_num_threads());
        size_t first = smaller(share * omp_get_thread_num(), job->n);
        size_t count = smaller(share, job->n - first);
        memcpy(job->y + first, job->x + first, count * sizeof(float));
    }
}

void cpu_mix(struct job *job)
{
    typedef float vector __attribute__((vector_size(VECTOR_BYTES), may_alias));
    static volatile float one = 1;
    const vector a = (vector){0} + one, b = (vector){0} + one;
    size_t steps = knob("madds");
    size_t groups = tiles_in(job->n * sizeof(float), CHAINS * sizeof(vector));
#pragma omp parallel for firstprivate(a, b, steps)
    for (size_t g = 0; g < groups; g++) {
        const int chains = CHAINS;
        vector x[CHAINS];
        for (int c = 0; c < chains; c++)
            x[c] = ((const vector *)job->x)[g * CHAINS + c];
        // advance every chain by steps multiply-adds
        for (size_t s = 0; s < steps; s++)
#pragma GCC unroll 12
            for (int c = 0; c < chains; c++)
                x[c] = x[c] * a + b;
        for (int c = 0; c < chains; c++)
            ((vector *)job->y)[g * CHAINS + c] = x[c];
    }
}

static void arithmetic(struct job *job, enum arithmetic type, int chains)
{
    job->done = cpu_multiply_adds(type, job->n * CPU_MADDS, chains);
}

// clang-format off
void cpu_fp32(struct job *job) { arithmetic(job, FP32, knob("chains")); }
void cpu_fp64(struct job *job) { arithmetic(job, FP64, CHAINS); }
void cpu_int32(struct job *job) { arithmetic(job, INT32, CHAINS); }
