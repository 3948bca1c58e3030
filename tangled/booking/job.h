// Tangled from the chapter booking; edit that.
// Trains, and batches of requests for their seats.
#pragma once
#include "harness/harness.h"
#include <stdio.h>

enum { MOST_TRAINS = 100000, MOST_BATCHES = 5000, MOST_REQUESTS = 5000 };
enum { CLASSES = 25, LEGS = 50, SEATS = 100 };

struct wish {
    uint8_t first, legs, seats;
};

struct train {
    int64_t from;
    uint32_t first_group;
    int8_t classes, legs, direction;
};

struct view {
    size_t groups, batches, requests;
    uint8_t *capacity; // of each group
    uint32_t *starts;  // of each batch, and the end of the last
    uint32_t *group;   // of each request
    struct wish *wish;
    uint8_t *granted;           // the answer, for each request
    unsigned long long *totals; // and for each batch
};

struct job {
    size_t train_count, longest; // the most requests in a batch
    struct train *trains;
    struct view host, gpu;
    uint8_t *expected;
    size_t largest_group;
    FILE *text; // the case, for the rungs that time its reading
};

C_LINKAGE double job_bytes(const size_t *size, enum device);
C_LINKAGE struct job *job_with_trains(size_t count);
C_LINKAGE void add_batches_to(struct job *, size_t count, size_t longest);
C_LINKAGE struct job *job_ready(struct job *); // once the requests are in
C_LINKAGE struct job *job_create(const size_t *size, uint64_t seed);
C_LINKAGE void job_poison(struct job *, const struct rung *);
C_LINKAGE struct verdict job_check(struct job *, const struct rung *);
C_LINKAGE struct work job_work(const struct job *, const struct rung *);
C_LINKAGE void job_destroy(struct job *);
