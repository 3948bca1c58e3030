// Tangled from chapters/05-reduction.nw; edit that file.
// An array of floats, and its sum.
#pragma once
#include "harness/harness.h"

struct job {
    size_t n;
    float *x, *sum; // the sum is pinned, so that the GPU can write to it
    float *gpu_x, *gpu_sum;
    unsigned *gpu_tickets;
    double exact;
    bool whole; // the values are whole numbers
    int reruns;
};

enum { MOST_RERUNS = 1000 };
// How a rung adds: all into one float, block by block into one, or neither.
enum kind { CHAIN, TREE, BLOCKS, FIXED };

C_LINKAGE void fetch_sum(struct job *);
C_LINKAGE double job_bytes(const size_t *size, enum device);
C_LINKAGE struct job *job_create(const size_t *size, uint64_t seed);
C_LINKAGE void job_poison(struct job *, const struct rung *);
C_LINKAGE struct verdict job_check(struct job *, const struct rung *);
C_LINKAGE struct work job_work(const struct job *, const struct rung *);
C_LINKAGE void job_destroy(struct job *);
