// Tangled from the chapter tsp; edit that.
#include "basics/rand_r.h"
#include "tsp/packed.h"
#include <string.h>

void cpu_serial(struct job *job)
{
    const float *table = job->table;
    int n = job->n, p[MOST_IN_TABLE] = {0};
    uint32_t state = (uint32_t)(110 + job->seed);
    job->length = INFINITY;
    for (; job->done < job->trials; job->done++) {
        // make a random tour p, and find its length
        for (int l = 0; l < n; l++)
            p[l] = l;
        for (int l = 1; l < n - 1; l++) {
            int other = l + (int)(draw(&state) % (n - l)), city = p[other];
            p[other] = p[l], p[l] = city;
        }
        float length = table[p[n - 1] * n + p[0]];
        for (int l = 1; l < n; l++)
            length += table[p[l - 1] * n + p[l]];
        for (int l = 0; l < n && length <= job->length; l++)
            job->tour[l] = p[l], job->length = length;
    }
}

struct series at_random(const struct job *job)
{
    return (struct series){(uint32_t)job->trials, scramble(job->seed), 0};
}

struct series every_tour(const struct job *job)
{
    uint32_t count = 1;
    for (int i = 2; i < job->n; i++)
        count *= i;
    return (struct series){count, 0, UINT64_MAX / count};
}

void take_key(struct job *job, struct series series, uint64_t key)
{
    uint32_t bits = (uint32_t)(key >> 32);
    float length = 0;
    memcpy(&length, &bits, sizeof length);
    job->length = length, job->tour[0] = 0;
    packed_tour(fraction_of(series, (uint32_t)key), job->n, job->table, 1,
                job->tour);
}

static void run_series(struct job *job, struct series series)
{
    uint64_t least = UINT64_MAX, done = 0;
#pragma omp parallel for reduction(min : least) reduction(+ : done)
    for (uint32_t t = 0; t < series.count; t++) {
        float length =
            packed_tour(fraction_of(series, t), job->n, job->table, 1, NULL);
        uint32_t bits = 0;
        memcpy(&bits, &length, sizeof bits);
        uint64_t key = (uint64_t)bits << 32 | t;
        least = key < least ? key : least, done++;
    }
    take_key(job, series, least);
    job->done = done;
}

// clang-format off
void cpu_packed(struct job *job) { run_series(job, at_random(job)); }
void cpu_every(struct job *job) { run_series(job, every_tour(job)); }
