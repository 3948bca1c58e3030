// Tangled from the chapter harness; edit that.
// Checking and timing one rung at one setting.
#pragma once
#include "harness/harness.h"
#include "harness/simulation.h"
#include <setjmp.h>

enum { TIMING_METHOD = 1 };

struct trial {
    const struct rung *rung;
    int knobs[KNOBS], threads;
    struct verdict verdict;
    struct work work;
    int samples;               // 0 if it was not timed
    double seconds, low, high; // the median and the quartiles
    double mean;
    char library[160];
    struct kernel_counts kernels[MOST_KERNELS]; // under --count
    int kernel_count;
    char *profile;     // its rows of CSV, under --profile
    char skipped[400]; // why it could not be run, or empty
    bool helper_fits;  // there was room for a helper in Python
};

static inline enum role role_of(const struct trial *t)
{
    return t->verdict.excused ? DEMO : t->rung->role;
}

// Given the rung, the knobs and the threads, fills in the rest.
void run_trial(struct trial *, struct job *);
// If one is a peer on the CPU, times the quick ones of the CPU again.
void time_in_turns(struct trial *, size_t count, struct job *);

extern struct running {
    struct trial *trial; // NULL between trials
    double claimed;      // by claim_seconds, or negative
    jmp_buf way_out;     // for skip_rung
} running;
