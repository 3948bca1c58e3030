// Tangled from the chapter dependence; edit that.
// The arrays of the loop nest.
#pragma once
#include "harness/jobs.h"
#include "harness/order.h"

enum loop {
    WRITTEN_I = 1,
    WRITTEN_K,
    WRITTEN_J,
    FIRST_I,
    SECOND_I,
    SECOND_K,
    THIRD_I,
    THIRD_J,
    SWAPPED_J,
    SWAPPED_I
};

#define JOB_LIST "dependence/job.def"
struct job {
#include "harness/members.h"
    float *b, *c; // the parts of `a` that follow A
};

void cpu_original(struct job *);
