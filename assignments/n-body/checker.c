#include "assignment/assignment.h"

static void call(struct job *j, solver *function)
{
    function((int)j->n, j->gpu_bodies, j->gpu_accelerations);
}

static void generate(struct job *j, uint64_t seed)
{
    fill_signed(j->bodies, 4 * j->n, seed);
    for (size_t i = 0; i < j->n; i++)
        j->bodies[4 * i + 3] += 1.5F;
}

static void reference(struct job *job)
{
    const float *x = job->bodies;
    memset(job->due, 0, 3 * job->n * sizeof *job->due);
    for (size_t i = 0; i < job->n; i++)
        for (size_t j = 0; j < job->n; j++) {
            double d[3], squared = SOFTENING;
            for (int t = 0; t < 3; t++)
                d[t] = (double)x[4 * j + t] - x[4 * i + t],
                squared += d[t] * d[t];
            double strength = x[4 * j + 3] / (squared * sqrt(squared));
            for (int t = 0; t < 3; t++) {
                job->due[3 * i + t] += strength * d[t];
                job->pulls[i] += fabs(strength * d[t]);
            }
        }
}

static double bound(const struct job *j, size_t e)
{
    return 1e-5 * j->pulls[e / 3];
}

ASSIGNMENT(.dimensions = "n", .small = "1,2,33,257,300", .generate = generate,
           .reference = reference, .bound = bound)
