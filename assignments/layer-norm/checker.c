#include "assignment/assignment.h"
#include "harness/gpu.h"

static void call(struct job *j, solver *function)
{
    float *work =
        gpu_scratch((j->rows * j->columns + (1 << 20)) * sizeof *work);
    function((int)j->rows, (int)j->columns, j->gpu_x, j->gpu_gain, j->gpu_dy,
             j->gpu_dx, j->gpu_dgain, work);
}

static void generate(struct job *j, uint64_t seed)
{
    fill_signed(j->x, j->rows * j->columns, seed);
    fill_signed(j->dy, j->rows * j->columns, seed + 1);
    fill_signed(j->gain, j->columns, seed + 2);
    for (size_t e = 0; e < j->rows * j->columns; e++)
        j->x[e] += e / j->columns % 7 == 3 ? 200.F : 0.F;
}

static void reference(struct job *job)
{
    size_t n = job->columns;
    memset(job->due_dgain, 0, n * sizeof(double));
    for (size_t i = 0; i < job->rows; i++) {
        const float *x = job->x + i * n, *dy = job->dy + i * n;
        double mean = 0, variance = EPSILON, mean_g = 0, mean_gz = 0,
               share = 1 / (double)n;
        for (size_t j = 0; j < n; j++)
            mean += share * x[j];
        for (size_t j = 0; j < n; j++)
            variance += share * (x[j] - mean) * (x[j] - mean);
        double scale = job->scales[i] = 1 / sqrt(variance);
        for (size_t j = 0; j < n; j++) {
            mean_g += share * job->gain[j] * dy[j];
            mean_gz += share * job->gain[j] * dy[j] * (x[j] - mean) * scale;
        }
        for (size_t j = 0; j < n; j++) {
            double z = (x[j] - mean) * scale;
            job->due_dx[i * n + j] =
                (job->gain[j] * dy[j] - mean_g - z * mean_gz) * scale;
            job->due_dgain[j] += dy[j] * z;
        }
    }
}

// A mean of 200 is itself off by a ten-thousandth or so, and that passes into z.
static struct verdict check(struct job *j, const struct rung *rung)
{
    struct verdict v = {.right = true};
    for (size_t e = 0; e < j->rows * j->columns; e++)
        if (!(fabs(j->dx[e] - j->due_dx[e]) <=
              5e-4 * j->scales[e / j->columns]))
            COMPLAIN(v, "dx[%zu][%zu] is %g, not %g", e / j->columns,
                     e % j->columns, j->dx[e], j->due_dx[e]);
    for (size_t e = 0; e < j->columns; e++)
        if (!(fabs(j->dgain[e] - j->due_dgain[e]) <=
              5e-4 * sqrt((double)j->rows)))
            COMPLAIN(v, "dgain[%zu] is %g, not %g", e, j->dgain[e],
                     j->due_dgain[e]);
    return (void)rung, v;
}

ASSIGNMENT(.dimensions = "rows columns",
           .small = "1x1,5x1024,35x79,300x32,67x513", .generate = generate,
           .reference = reference, .check = check)
