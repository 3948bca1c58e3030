// Tangled from chapters/04-julia.nw; edit that file.
// An image of the Julia set.
#pragma once
#include "harness/harness.h"

struct job {
    size_t d;
    int *mask, *gpu_mask;
    uint8_t *times; // the reference: each pixel's escape time
    double steps, survivors;
};

C_LINKAGE double job_bytes(const size_t *size, enum device);
C_LINKAGE struct job *job_create(const size_t *size, uint64_t seed);
C_LINKAGE void job_poison(struct job *, const struct rung *);
C_LINKAGE struct verdict job_check(struct job *, const struct rung *);
C_LINKAGE struct work job_work(const struct job *, const struct rung *);
C_LINKAGE void job_destroy(struct job *);
// Any of the paths may be NULL.
C_LINKAGE void write_files(const struct job *, const char *points,
                           const char *image, const char *times);
