// Tangled from chapters/11-histogram.nw; edit that file.
// Pairs of an index and a value, and the table that they are added into.
#pragma once
#include "harness/harness.h"

struct job {
    size_t n, cache; // N and L
    uint32_t bins;   // H
    uint32_t *ind, *gpu_ind;
    float *val, *gpu_val, *hist, *gpu_hist;
    struct bin *reference;
};

// With four passes this is the course's W.
static inline size_t chunk_length(const struct job *job)
{
    size_t length = 3 * job->cache / 7 / knob("passes");
    return length ? length : 1;
}

extern const char *index_pattern; // the option --indices, or NULL
C_LINKAGE double job_bytes(const size_t *size, enum device);
C_LINKAGE struct job *job_create(const size_t *size, uint64_t seed);
C_LINKAGE void job_poison(struct job *, const struct rung *);
C_LINKAGE struct verdict job_check(struct job *, const struct rung *);
C_LINKAGE struct work job_work(const struct job *, const struct rung *);
C_LINKAGE void job_destroy(struct job *);
