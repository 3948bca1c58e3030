// Tangled from the chapter estimates; edit that.
// Probes that measure the constants of the simulator's model.
#pragma once
#include "harness/harness.h"

// In words. A check needs only a small one.
static inline size_t largest_table(void)
{
    return only_checking() ? 1 << 16 : 1 << 28;
}

#define JOB_LIST "estimates/job.def"
struct job {
#include "harness/members.h"
};
