// Tangled from chapters/13-matmul.nw; edit that file.
// C = A B in floats: the job, and what the harness does with one.
#pragma once
#include "harness/harness.h"
#include "matmul/blas.h"

struct job {
    size_t m, n, p;
    float *a, *b, *c;             // on the host
    float *gpu_a, *gpu_b, *gpu_c; // NULL if no GPU rung will run
    struct reference *reference;  // what the answer is checked against
};

enum { ROUND_TRIP = 1 }; // the kind of a GPU rung that does its own transfers

C_LINKAGE struct job *product_allocate(const size_t *size); // A and B unset
C_LINKAGE double product_bytes(const size_t *size, enum device);
C_LINKAGE struct job *product_create(const size_t *size, uint64_t seed);
C_LINKAGE void product_poison(struct job *, const struct rung *);
C_LINKAGE struct verdict product_check(struct job *, const struct rung *);
C_LINKAGE struct work product_work(const struct job *, const struct rung *);
C_LINKAGE void product_destroy(struct job *);

C_LINKAGE void cpu_parallel(struct job *);
// These work on the GPU's copies of the matrices.
C_LINKAGE void multiply_naive(struct job *);
C_LINKAGE void multiply_tiled(struct job *);

static inline void multiply_cublas(struct job *j)
{
    cublas_product(j->gpu_c, j->gpu_a, j->gpu_b, (int)j->m, (int)j->n,
                   (int)j->p);
}

#define PRODUCT_PROBLEM                                                   \
    .dimensions = "m n p", .largest = INT32_MAX,                          \
    .small = "1x1x1,2x3x5,35x79x19,64x32x64,131x12x132,7x36x130,300x1x2," \
             "1x700x1",                                                   \
    .large = "9000001x3x2,2x3x9000001,1021x1031x1033,46349x1x46349,"      \
             "46349x46349x1,1x46348x46348",                               \
    .bytes = product_bytes, .create = product_create,                     \
    .poison = product_poison, .work = product_work, .destroy = product_destroy
