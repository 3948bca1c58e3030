// Tangled from chapters/05-reduction.nw; edit that file.
#include "reduction/job.h"
#include "harness/gpu.h"
#include "harness/options.h"
#include "reduction/generator.h"
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum { TASK_SIZE = 1 << 21 };

static double fill(float *x, size_t n, uint64_t seed, bool whole)
{
    long double sum = 0;
    uint32_t state = (uint32_t)(110 + seed);
    for (size_t i = 0; i < n; i++) {
        if (!whole)
            x[i] = draw_fraction(&state);
        else if (n <= TASK_SIZE)
            x[i] = (float)(1 + random_bits(seed, i) % 7);
        else
            x[i] = random_bits(seed, i) & 1 ? 1 : -1;
        sum += x[i];
    }
    return (double)sum;
}

double job_bytes(const size_t *size, enum device device)
{
    (void)device;
    return 4 * (double)size[0];
}

struct job *job_create(const size_t *size, uint64_t seed)
{
    struct job *job = allocate(1, sizeof *job);
    *job = (struct job){.n = size[0],
                        .x = allocate(size[0], sizeof(float)),
                        .sum = allocate(1, sizeof(float)),
                        .whole = options.small || options.large};
    job->exact = fill(job->x, job->n, seed, job->whole);
    if (device_in_use(GPU)) {
        job->gpu_x = gpu_allocate(job->n, sizeof(float));
        job->gpu_sum = gpu_allocate(1, sizeof(float));
        job->gpu_tickets = gpu_allocate(1, sizeof(unsigned));
        gpu_upload(job->gpu_x, job->x, job->n * sizeof(float));
        gpu_fill(job->gpu_tickets, 0, sizeof(unsigned));
        gpu_pin(job->sum, sizeof(float), true);
    }
    return job;
}

void job_poison(struct job *job, const struct rung *rung)
{
    *job->sum = NAN;
    if (rung->device == GPU)
        gpu_fill(job->gpu_sum, NAN_BYTE, sizeof(float));
}

struct work job_work(const struct job *job, const struct rung *rung)
{
    (void)rung;
    return (struct work){4 * (double)job->n, "B"};
}

void job_destroy(struct job *job)
{
    if (job->gpu_x)
        gpu_pin(job->sum, sizeof(float), false);
    gpu_free(job->gpu_x), gpu_free(job->gpu_sum), gpu_free(job->gpu_tickets);
    free(job->x), free(job->sum), free(job);
}

static int different_sums(struct job *job, const struct rung *rung)
{
    float seen[MOST_RERUNS + 1] = {*job->sum};
    int count = 1;
    for (int run = 0; run < job->reruns; run++) {
        run_again(rung, job);
        int at = 0;
        while (at < count && seen[at] != *job->sum)
            at++;
        seen[at] = *job->sum, count += at == count;
    }
    return count;
}

struct verdict job_check(struct job *job, const struct rung *rung)
{
    double sum = *job->sum, limit = rung->kind == CHAIN ? 2e-4 : 1e-5;
    if (rung->kind == TREE && knob("block") < 256)
        limit *= sqrt(256.0 / knob("block"));
    int different = different_sums(job, rung);
    struct verdict v = {.notes = {{"sum", sum}}};
    if (job->reruns)
        v.notes[1] = (struct note){"different", different};
    v.error = sum == job->exact ? 0 : fabs((sum - job->exact) / job->exact);
    v.right = v.error <= (job->whole ? 0 : limit);
    v.excused = !v.right && !job->whole && job->n > TASK_SIZE &&
                rung->kind != FIXED && v.error < 1;
    v.right &= different == 1 || rung->kind != FIXED;
    snprintf(v.why, sizeof v.why, "the sum is %.9g, not %.9g (%d different)",
             sum, job->exact, different);
    return v;
}
