// Tangled from the chapter tsp; edit that.
// Local search by a crowd of walkers.
#pragma once
#include "tsp/job.h"

enum { NEAREST = 8, LONGEST_STRETCH = 30 };

struct map {
    int n, nearest;
    int32_t *cost;
    uint16_t *near; // NEAREST for each city
};

struct crowd {
    struct map map;
    int walkers;
    uint16_t *tours;
    int64_t *lengths;
};

struct round {
    int number, kicks;
    int64_t slack;
    uint64_t key;
};

// Allows for the rounding of generated distances.
static inline bool is_optimal(const struct job *job)
{
    double rounding = 0.5 * job->n * (job->units > 1) / job->units;
    return job->length <= job->optimum + rounding;
}

typedef void run_round(struct crowd *, struct round);
C_LINKAGE void search(struct job *, int walkers, run_round *);
// For a job that has no table.
C_LINKAGE void cpu_search_in_pieces(struct job *);
C_LINKAGE void gpu_search_in_pieces(struct job *);
