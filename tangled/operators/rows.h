// Tangled from chapters/03-operators.nw; edit that file.
// Two matrices of WIDTH columns, and what a rung may compute from one.
#pragma once
#include "harness/harness.h"

#define WIDTH ((size_t)64)
enum kind { RECURRENCE, SUMS, TRANSPOSE };

struct job {
    size_t rows;
    float *a, *b, *gpu_a, *gpu_b;
    float last; // what is left in the scalar accum
};

C_LINKAGE double rows_bytes(const size_t *size, enum device);
C_LINKAGE struct job *rows_create(const size_t *size, uint64_t seed);
C_LINKAGE void rows_poison(struct job *, const struct rung *);
C_LINKAGE struct verdict rows_check(struct job *, const struct rung *);
C_LINKAGE struct work rows_work(const struct job *, const struct rung *);
C_LINKAGE void rows_destroy(struct job *);

C_LINKAGE void cpu_original(struct job *);

#define ROWS_PROBLEM                                                 \
    .dimensions = "rows", .largest = INT32_MAX,                      \
    .usual = {"1048576", "1048576"}, .small = "1,2,35,257",          \
    .large = "33554467", .bytes = rows_bytes, .create = rows_create, \
    .poison = rows_poison, .work = rows_work, .destroy = rows_destroy
