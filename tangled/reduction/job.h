// Tangled from the chapter reduction; edit that.
// An array of floats, and its sum.
#pragma once
#include "harness/jobs.h"
#include "parperf/sum/pp_sum.h"

#define JOB_LIST "reduction/job.def"
struct job {
#include "harness/members.h"
    double exact;
    bool whole; // the values are whole numbers
    int reruns;
};

C_LINKAGE void fetch_sum(struct job *);
