// A program that declares its buffers, and leaves their whole life to the harness.
#include "harness/jobs.h"
#include <math.h>

#define JOB_LIST "declared/job.def"
struct job {
#include "harness/members.h"
};
#define RUNG_LIST "declared/rungs.def"
#include "harness/table.h"

void right(struct job *job)
{
    for (size_t i = 0; i < job->m; i++) {
        job->positive[i] = 0;
        for (size_t e = i * job->n; e < (i + 1) * job->n; e++) {
            job->thirds[e] = job->x[e] / 3;
            job->positive[i] += job->x[e] > 0;
        }
    }
}

void idle(struct job *job)
{
    (void)job;
}

void not_a_number(struct job *job)
{
    right(job);
    job->thirds[job->n + 2] = NAN;
}

void past_the_bound(struct job *job)
{
    right(job);
    job->thirds[job->m * job->n - 1] *= 1 + 0x1p-21F;
}

void second_output(struct job *job)
{
    right(job);
    job->positive[3] = -1;
}

static void reference(struct job *job)
{
    for (size_t e = 0; e < job->m * job->n; e++) {
        job->true_thirds[e] = job->x[e] / 3.0;
        int32_t before = e % job->n ? job->true_positive[e / job->n] : 0;
        job->true_positive[e / job->n] = before + !signbit(job->x[e]);
    }
}

static double bound(const struct job *job, size_t element)
{
    return 0x1p-24 * fabs(job->true_thirds[element]);
}

int main(int argc, char **argv)
{
    static const struct problem problem = {
        .name = "declared",
        .about = "Thirds, and the positive numbers in each row.",
        .dimensions = "m n",
        .largest = 1U << 30,
        .small = "4x3,35x79",
        .rungs = rungs,
        .layout = job_layout,
        .reference = reference,
        .bound = bound,
    };
    return harness_main(&problem, argc, argv);
}
