// Tangled from chapters/12-conv2d.nw; edit that file.
// A matrix, a filter and their convolution.
#pragma once
#include "harness/harness.h"

struct job {
    size_t w, k;
    int32_t *m, *filter, *c, *expected;
    int32_t *padded; // room for M with a border of p zeros
    int32_t *gpu_m, *gpu_filter, *gpu_c;
};

enum { LARGEST = 1 << 20 };

C_LINKAGE double job_bytes(const size_t *size, enum device);
C_LINKAGE struct job *job_allocate(const size_t *size);
// Once M and the filter are in place: the reference, and the GPU's copies.
C_LINKAGE void job_prepare(struct job *);
C_LINKAGE struct job *job_create(const size_t *size, uint64_t seed);
C_LINKAGE void job_poison(struct job *, const struct rung *);
C_LINKAGE struct verdict job_check(struct job *, const struct rung *);
C_LINKAGE struct work job_work(const struct job *, const struct rung *);
C_LINKAGE void job_destroy(struct job *);
// The largest magnitude in M that this filter allows.
C_LINKAGE int64_t entry_limit(const struct job *);
C_LINKAGE bool solve_files(int count, char **paths, const char *out);
