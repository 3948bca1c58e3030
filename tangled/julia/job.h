// Tangled from the chapter julia; edit that.
// An image of the Julia set.
#pragma once
#include "harness/jobs.h"

#define JOB_LIST "julia/job.def"
struct job {
#include "harness/members.h"
    double steps, survivors;
};

// Any of the paths may be NULL.
C_LINKAGE void write_files(const struct job *, const char *points,
                           const char *image, const char *times);
