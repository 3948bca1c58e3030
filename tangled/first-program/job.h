// Tangled from the chapter first-program; edit that.
// An array, and a series in each of its elements.
#pragma once
#include "harness/jobs.h"

#define JOB_LIST "first-program/job.def"
struct job {
#include "harness/members.h"
    bool pinned;
    float *managed_x, *managed_y; // NULL unless the last rung used them
};

C_LINKAGE void pin_arrays(struct job *, bool pin);
C_LINKAGE void fill_managed(struct job *);
