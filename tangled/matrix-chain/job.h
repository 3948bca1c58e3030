// Tangled from chapters/14-matrix-chain.nw; edit that file.
// X = (A + B') C D'.
#pragma once
#include "harness/harness.h"

enum { LARGEST = 1024, MOST = 10 };
enum entries { RANDOM, BIASED, EXTREME };

struct matrices { // one after another in memory
    int *x, *a, *b, *c, *d, *end;
};

struct job {
    size_t p, q, r, s;
    struct matrices host, gpu;
    int64_t *expected;
    bool from_host;  // the copies to and from the GPU are part of a rung
    int timed_stage; // or zero for all
};

static inline bool left_first(const struct job *job)
{
    return job->p * job->r * (job->q + job->s) <=
           job->q * job->s * (job->r + job->p);
}

C_LINKAGE double job_bytes(const size_t *size, enum device);
C_LINKAGE struct job *job_allocate(const size_t *size);
C_LINKAGE void generate_entries(struct job *, enum entries, uint64_t seed);
C_LINKAGE struct job *job_ready(struct job *); // once the inputs are filled in
C_LINKAGE void upload_inputs(struct job *);
C_LINKAGE void download_answer(struct job *);
C_LINKAGE void job_poison(struct job *, const struct rung *);
C_LINKAGE struct verdict job_check(struct job *, const struct rung *);
C_LINKAGE struct work job_work(const struct job *, const struct rung *);
C_LINKAGE void job_destroy(struct job *);
