// Tangled from chapters/09-elementwise.nw; edit that file.
// C = (A + B') (B' - A), element by element.
#pragma once
#include "harness/harness.h"

enum { LARGEST = 8192 };

struct job {
    size_t m, n;
    int64_t *a, *b, *c, *expected;
    int64_t *gpu_a, *gpu_b, *gpu_c;
};

ANYWHERE int64_t formula(int64_t a, int64_t b)
{
    return (int64_t)(((uint64_t)a + b) * ((uint64_t)b - a));
}

C_LINKAGE double job_bytes(const size_t *size, enum device);
C_LINKAGE struct job *job_allocate(const size_t *size);
C_LINKAGE struct job *job_ready(struct job *); // once A and B are filled in
C_LINKAGE struct job *job_create(const size_t *size, uint64_t seed);
C_LINKAGE void job_poison(struct job *, const struct rung *);
C_LINKAGE struct verdict job_check(struct job *, const struct rung *);
C_LINKAGE struct work job_work(const struct job *, const struct rung *);
C_LINKAGE void job_destroy(struct job *);
