// Tangled from the chapter conv2d; edit that.
// A matrix, a filter and their convolution.
#pragma once
#include "harness/jobs.h"
#include "harness/library.h"
#include "parperf/peak/peak.h"

#define JOB_LIST "conv2d/job.def"
struct job {
#include "harness/members.h"
};

enum { LARGEST = 1 << 20 };

static inline size_t multiply_adds(const struct job *job)
{
    return job->w * job->w * job->k * job->k;
}

// The largest magnitude in M that this filter allows.
C_LINKAGE int64_t entry_limit(const struct job *);
C_LINKAGE bool solve_files(int count, char **paths);
extern const char *result_path;
