// Tangled from the chapter operators; edit that.
// Two matrices of WIDTH columns, and what a rung may compute from one.
#pragma once
#include "harness/jobs.h"

#define WIDTH ((size_t)64)
enum kind { RECURRENCE, SUMS, TRANSPOSE };

#define JOB_LIST "operators/job.def"
struct job {
#include "harness/members.h"
    float last; // what is left in the scalar accum
};

C_LINKAGE struct verdict rows_check(struct job *, const struct rung *);
C_LINKAGE void cpu_original(struct job *);

#define ROWS_PROBLEM                                        \
    .dimensions = "rows", .largest = INT32_MAX,             \
    .usual = {"1048576", "1048576"}, .small = "1,2,35,257", \
    .large = "33554467", .layout = job_layout
