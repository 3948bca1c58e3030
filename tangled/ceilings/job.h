// Tangled from the chapter ceilings; edit that.
// Two arrays on each device, and what the rungs do with them.
#pragma once
#include "ceilings/peak.h"
#include "harness/jobs.h"

enum { CPU_MADDS = 128, GPU_MADDS = 256, LAUNCHES = 1000 };
enum { GROUP = CHAINS * VECTOR_BYTES / 4 }; // the floats that cpu_mix takes
enum kind { COPY, MIX, FLOPS, INT_OPS, LAUNCH, UP, DOWN, PIN_UP, PIN_DOWN };

#define JOB_LIST "ceilings/job.def"
struct job {
#include "harness/members.h"
    bool pinned;
    double done; // the CPU's tally of multiply-adds
};

// A check must be able to tell a multiply-add from an addition.
static inline float gpu_factor(void)
{
    return only_checking() ? 0.99F : 1;
}
