// Tangled from chapters/01-ceilings.nw; edit that file.
// Two arrays on each device, and what the rungs do with them.
#pragma once
#include "ceilings/peak.h"
#include "harness/harness.h"

enum { CPU_MADDS = 128, GPU_MADDS = 256, LAUNCHES = 1000 };
enum kind { COPY, MIX, FLOPS, INT_OPS, LAUNCH, UP, DOWN, PIN_UP, PIN_DOWN };

struct job {
    size_t n, bytes; // the arrays are padded, to whole groups of vectors
    float *x, *y, *gpu_x, *gpu_y;
    bool pinned;
    double done; // the CPU's tally of multiply-adds
};

C_LINKAGE double job_bytes(const size_t *size, enum device);
C_LINKAGE struct job *job_create(const size_t *size, uint64_t seed);
C_LINKAGE void job_poison(struct job *, const struct rung *);
C_LINKAGE struct verdict job_check(struct job *, const struct rung *);
C_LINKAGE struct work job_work(const struct job *, const struct rung *);
C_LINKAGE void job_destroy(struct job *);
