// Tangled from the chapter histogram; edit that.
// Pairs of an index and a value, and the table that they are added into.
#pragma once
#include "harness/jobs.h"

struct bin {
    double terms, sum, magnitudes, squares;
};

#define JOB_LIST "histogram/job.def"
struct job {
#include "harness/members.h"
};

// With four passes this is the course's W.
static inline size_t chunk_length(const struct job *job)
{
    size_t length = 3 * job->cache / 7 / knob("passes");
    return length ? length : 1;
}
