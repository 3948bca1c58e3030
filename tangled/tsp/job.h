// Tangled from the chapter tsp; edit that.
// An instance, and a rung's tour of it.
#pragma once
#include "harness/harness.h"
#include "tsp/metric.h"

enum { MOST_CITIES = 100000, MOST_IN_TABLE = 5000 };
enum { MOST_SAMPLED = 1024, MOST_BLOCKS = 1 << 16 };
enum kind {
    SERIAL,
    PLAIN,
    PINNED,
    COPIED,
    PUBLISHED,
    PACKED,
    TABLED,
    EVERY,
    SEARCH
};

struct job {
    int n;
    float *table; // NULL beyond MOST_IN_TABLE cities
    enum metric metric;
    int axes;       // 2 if every z is zero, or else 3
    double *points; // x, y and z of each city, or NULL
    double units;   // whole numbers to a unit of distance, for the search
    double optimum; // NaN if it is not known
    uint64_t trials, seed;
    double seconds; // for the search
    int attempts;

    uint32_t *tour; // what a rung reports
    double length;
    uint64_t done;
    bool asking; // for the next three
    int registers, resident, slots;

    uint32_t *shortest; // of all the tours that have passed the check
    float *buffer;
    size_t buffer_bytes;
    bool pinned;
};

static inline double between(const struct job *job, size_t a, size_t b)
{
    if (job->table)
        return job->table[a * job->n + b];
    return distance(job->metric, job->points + 3 * a, job->points + 3 * b);
}

C_LINKAGE struct job *job_allocate(size_t n);
C_LINKAGE struct job *generate(size_t n, uint64_t seed);
C_LINKAGE struct job *read_instance(const char *path);
C_LINKAGE double read_tour_length(const struct job *, const char *path);
// NaN unless it visits every city once.
C_LINKAGE double length_of(const struct job *, const uint32_t *tour);
C_LINKAGE double exact_optimum(const struct job *); // NaN beyond 17 cities
C_LINKAGE double job_bytes(const size_t *size, enum device);
C_LINKAGE const char *job_declines(const struct rung *, const size_t *size);
C_LINKAGE void job_poison(struct job *, const struct rung *);
C_LINKAGE struct verdict job_check(struct job *, const struct rung *);
C_LINKAGE struct work job_work(const struct job *, const struct rung *);
C_LINKAGE void job_destroy(struct job *);
