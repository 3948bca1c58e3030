// Tangled from the chapter tsp; edit that.
#include "tsp/job.h"
#include "harness/gpu.h"
#include "basics/rand_r.h"
#include <stdlib.h>
#include <string.h>

double job_bytes(const size_t *size, enum device device)
{
    (void)device;
    if (size[0] > MOST_IN_TABLE) // some lists, and the walkers' pieces
        return 400.0 * (double)size[0] + 16e6;
    // Three tables, and the walkers' or the blocks' tours.
    return (double)size[0] * (12 * (double)size[0] + 4.0 * MOST_BLOCKS);
}

const char *job_declines(const struct rung *rung, const size_t *size)
{
    size_t n = size[0];
    switch (rung->kind) {
    case SERIAL: return n > MOST_IN_TABLE ? "the table is too large" : NULL;
    case EVERY: return n > 13 ? "there are too many tours beyond 13" : NULL;
    case PACKED: return n > 16 ? "a packed tour has at most 16 cities" : NULL;
    case TABLED: return n != 11 ? "its tables are for 11 cities" : NULL;
    case COPIED:
    case PUBLISHED: return n > 110 ? "the table is too large to share" : NULL;
    case PLAIN:
    case PINNED: return n > MOST_SAMPLED ? "a thread's tour is too long" : NULL;
    default: return NULL;
    }
}

struct job *job_allocate(size_t n)
{
    struct job *job = allocate(1, sizeof *job);
    *job = (struct job){.n = (int)n,
                        .units = 1,
                        .tour = allocate(n, 4),
                        .shortest = memset(allocate(n, 4), 0xff, 4 * n)};
    if (n <= MOST_IN_TABLE)
        job->table = memset(allocate(n * n, 4), 0, n * n * 4);
    return job;
}

struct job *generate(size_t n, uint64_t seed)
{
    struct job *job = job_allocate(n);
    double *p = job->points = allocate(3 * n, sizeof(double));
    uint32_t state = (uint32_t)(221 + seed);
    for (size_t i = 0; i < 3 * n; i++)
        p[i] = i % 3 < 2 ? 1000 * draw_fraction(&state) : 0;
    for (size_t i = 0; i < n && job->table; i++)
        for (size_t j = 0; j < n; j++)
            job->table[i * n + j] =
                (float)distance(UNROUNDED, p + 3 * i, p + 3 * j);
    job->metric = UNROUNDED, job->axes = 2;
    job->units = 1000;
    return job;
}

static void pin(struct job *job, bool wanted)
{
    if (job->pinned != wanted)
        gpu_pin(job->buffer, job->buffer_bytes, job->pinned = wanted);
}

void job_destroy(struct job *job)
{
    pin(job, false);
    free(job->table), free(job->points), free(job->tour), free(job->shortest);
    free(job->buffer), free(job);
}

void job_poison(struct job *job, const struct rung *rung)
{
    size_t n = job->n;
    memset(job->tour, 0xff, n * sizeof *job->tour);
    job->length = NAN, job->done = 0;
    if (rung->kind < PLAIN || rung->kind > PUBLISHED)
        return;
    size_t bytes = 4 * (n * n + knob("grid") * (n + 2));
    if (bytes > job->buffer_bytes) {
        pin(job, false);
        free(job->buffer);
        job->buffer = allocate(job->buffer_bytes = bytes, 1);
    }
    memcpy(memset(job->buffer, 0xff, bytes), job->table, 4 * n * n);
    pin(job, rung->kind == PINNED || rung->kind == PUBLISHED);
}

struct work job_work(const struct job *job, const struct rung *rung)
{
    return (struct work){job->done, rung->kind == SEARCH ? "kick" : "tour"};
}
