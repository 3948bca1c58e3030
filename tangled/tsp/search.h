// Tangled from chapters/07-tsp.nw; edit that file.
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

typedef void run_round(struct crowd *, struct round);
C_LINKAGE void search(struct job *, int walkers, run_round *);
