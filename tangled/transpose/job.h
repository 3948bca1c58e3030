// Tangled from chapters/08-transpose.nw; edit that file.
// A square complex matrix and its conjugate transpose.
#pragma once
#include "harness/harness.h"

struct element {
    float re, im;
};

struct job {
    size_t n;
    uint64_t seed;
    struct element *in, *out, *gpu_in, *gpu_out;
};

static inline size_t matrix_bytes(const struct job *job)
{
    return job->n * job->n * sizeof(struct element);
}

C_LINKAGE double job_bytes(const size_t *size, enum device);
C_LINKAGE struct job *job_create(const size_t *size, uint64_t seed);
C_LINKAGE void job_poison(struct job *, const struct rung *);
C_LINKAGE struct verdict job_check(struct job *, const struct rung *);
C_LINKAGE struct work job_work(const struct job *, const struct rung *);
C_LINKAGE void job_destroy(struct job *);
