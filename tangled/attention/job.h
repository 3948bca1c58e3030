// Tangled from the chapter attention; edit that.
// Attention on a team of ranks.
#pragma once
#include "harness/harness.h"
#include "harness/team.h"
#include <math.h>

struct attention {
    size_t m, n, dk, dv;
    double *q, *k, *v, *r; // row-major
};

struct job {
    struct attention whole; // only rank 0 has its matrices
    struct attention mine;  // on rank 0, the first rows of the whole
    struct attention gpu;
    int *counts, *starts; // each rank's rows
    size_t known;         // how many rows of the result are known
    double *expected;     // those rows
    double largest_value;
};

enum kind { ATTENTION, SQUARE, ECHO, HELPER };
enum { MOST_BAND = 1024, MOST_GROUP = 4096 };

static inline size_t first_row(size_t m, int rank)
{
    return m * rank / team_size();
}

static inline double base_two_scale(size_t dk)
{
    return M_LOG2E / sqrt((double)dk);
}

typedef void job_step(struct job *);
C_LINKAGE void distribute(struct job *);
C_LINKAGE void gather(struct job *);
C_LINKAGE void run_phase(const char *name, job_step *, struct job *);
C_LINKAGE void on_all_ranks(struct job *, job_step *compute);
// Memory for the running rung, kept from one run to the next.
C_LINKAGE void *workspace(size_t count, size_t each);
// The side of the square product that has a rank's share of the flops.
C_LINKAGE size_t square_side(const size_t *size);

#ifndef __cplusplus
extern const char *timed_phase, *kind_of_scores;
double job_bytes(const size_t *size, enum device);
struct job *job_allocate(const size_t *size, size_t known);
void generate(struct job *, uint64_t seed);
void job_poison(struct job *, const struct rung *);
struct verdict job_check(struct job *, const struct rung *);
struct work job_work(const struct job *, const struct rung *);
void job_destroy(struct job *);
#endif
