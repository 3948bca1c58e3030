// Tangled from chapters/16-masked-matmul.nw; edit that file.
// A batch of products of A and B, under the rows of a mask.
#pragma once
#include "harness/harness.h"

struct arrays {
    size_t m, k, n;
    float *a, *b, *y;
    unsigned char *x;
};

struct job {
    struct arrays host, gpu;
};

C_LINKAGE double job_bytes(const size_t *size, enum device);
C_LINKAGE struct job *job_create(const size_t *size, uint64_t seed);
C_LINKAGE void job_poison(struct job *, const struct rung *);
C_LINKAGE struct verdict job_check(struct job *, const struct rung *);
C_LINKAGE struct work job_work(const struct job *, const struct rung *);
C_LINKAGE void job_destroy(struct job *);
