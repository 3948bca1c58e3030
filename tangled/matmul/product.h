// Tangled from the chapter matmul; edit that.
// C = A B in floats: the job, and how to tell whether an answer is right.
#pragma once
#include "harness/jobs.h"

#define UNIT_ROUNDOFF 0x1p-24

struct exact { // sums over the terms of one entry
    double value, magnitudes, squares;
};

struct sample {
    size_t i, j;
    struct exact exact;
};

struct probe { // of one row: its product with the signs, and its squares
    double sum, squares;
};

#define JOB_LIST "matmul/job.def"
struct job {
#include "harness/members.h"
    float *expected; // only for a case that was read from files
};

C_LINKAGE double product_bytes(const size_t *size, enum device);
C_LINKAGE void product_generate(struct job *, uint64_t seed);
C_LINKAGE void product_reference(struct job *);
C_LINKAGE struct verdict product_check(struct job *, const struct rung *);
C_LINKAGE struct work product_work(const struct job *, const struct rung *);
C_LINKAGE struct exact exact_entry(const struct job *, size_t i, size_t j);
C_LINKAGE struct verdict wrong_entry(size_t i, size_t j, double got,
                                     double wanted);

C_LINKAGE void cpu_parallel(struct job *);
// These work on the GPU's copies of the matrices.
C_LINKAGE void multiply_naive(struct job *);
C_LINKAGE void multiply_tiled(struct job *);
C_LINKAGE void multiply_cublas(struct job *);

#define PRODUCT_PROBLEM                                                   \
    .dimensions = "M K N", .largest = INT32_MAX,                          \
    .small = "1x1x1,2x3x5,35x79x19,64x32x64,131x12x132,7x36x130,300x1x2," \
             "1x700x1",                                                   \
    .large = "9000001x3x2,2x3x9000001,1021x1031x1033,46349x1x46349,"      \
             "46349x46349x1,1x46348x46348",                               \
    .layout = job_layout, .bytes = product_bytes, .work = product_work,   \
    .generate = product_generate, .reference = product_reference
