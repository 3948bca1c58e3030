// Tangled from chapters/04-julia.nw; edit that file.
#include "julia/job.h"
#include "harness/gpu.h"
#include "julia/escape.h"
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static int reference_time(float a, float b)
{
    volatile float aa = a * a, bb = b * b, ab;
    int step = 0;
    for (; step < LIMIT; step++) {
        ab = 2 * a * b;
        a = (aa - bb) - 0.8F, b = ab + 0.156F;
        aa = a * a, bb = b * b;
        if (aa + bb > 1000)
            break;
    }
    return step;
}

static int steps_at(const struct job *job, size_t x, size_t y)
{
    if (x >= job->d || y >= job->d)
        return 0;
    return (int)smaller(job->times[x + y * job->d] + 1, LIMIT);
}

double job_bytes(const size_t *size, enum device device)
{
    if (size[0] < 2)
        die(BAD_INPUT, "D must be at least 2");
    return (device == GPU ? 4 : 5) * (double)size[0] * (double)size[0];
}

struct job *job_create(const size_t *size, uint64_t seed)
{
    (void)seed; // nothing here is random
    size_t d = size[0], steps = 0, survivors = 0;
    struct job *job = allocate(1, sizeof *job);
    *job = (struct job){.d = d,
                        .mask = allocate(d * d, sizeof(int)),
                        .times = allocate(d * d, 1)};
#pragma omp parallel for schedule(dynamic) reduction(+ : steps, survivors)
    for (size_t y = 0; y < d; y++)
        for (size_t x = 0; x < d; x++) {
            uint8_t time = reference_time(coordinate(x, d), coordinate(y, d));
            job->times[x + y * d] = time;
            steps += steps_at(job, x, y), survivors += time == LIMIT;
        }
    job->steps = steps, job->survivors = survivors;
    if (device_in_use(GPU))
        job->gpu_mask = gpu_allocate(d * d, sizeof(int));
    return job;
}

void job_poison(struct job *job, const struct rung *rung)
{
    if (rung->device == GPU)
        gpu_fill(job->gpu_mask, 0xff, job->d * job->d * sizeof(int));
    else
        memset(job->mask, 0xff, job->d * job->d * sizeof(int));
}

struct work job_work(const struct job *job, const struct rung *rung)
{
    (void)rung;
    return (struct work){job->steps, "step"};
}

void job_destroy(struct job *job)
{
    gpu_free(job->gpu_mask);
    free(job->mask), free(job->times), free(job);
}

static double busy_share(const struct job *job, size_t bx, size_t by)
{
    double offered = 0;
    for (size_t y0 = 0; y0 < job->d; y0 += by)
        for (size_t x0 = 0; x0 < job->d; x0 += bx)
            for (size_t warp = 0; warp < bx * by; warp += 32) {
                int most = 0;
                for (size_t t = warp; t < smaller(warp + 32, bx * by); t++) {
                    int steps = steps_at(job, x0 + t % bx, y0 + t / bx);
                    most = steps > most ? steps : most;
                }
                offered += 32.0 * most;
            }
    return job->steps / offered;
}

struct verdict job_check(struct job *job, const struct rung *rung)
{
    size_t count = job->d * job->d, wrong = 0, ones = 0;
    if (rung->device == GPU)
        gpu_download(job->mask, job->gpu_mask, count * sizeof(int));
    for (size_t e = 0; e < count; e++) {
        wrong += job->mask[e] != (job->times[e] == LIMIT);
        ones += job->mask[e] == 1;
    }
    struct verdict v = {.right = wrong == 0, .error = wrong};
    snprintf(v.why, sizeof v.why, "%zu pixels differ", wrong);
    v.notes[0] = (struct note){"survivors", ones};
    v.notes[1] = (struct note){"changed", wrong};
    if (rung->device == GPU)
        v.notes[2] =
            (struct note){"busy", busy_share(job, knob("bx"), knob("by"))};
    else if (rung->role == COURSE)
        v.notes[2] = (struct note){"origin", escape_time(0, 0, 10000)};
    return v;
}
