// Tangled from the chapter matrix-chain; edit that.
// X = (A + B') C D'.
#pragma once
#include "harness/jobs.h"

enum { LARGEST = 1024, MOST = 10 };

#define JOB_LIST "matrix-chain/job.def"
struct job {
#include "harness/members.h"
    bool from_host;  // the copies to and from the GPU are part of a rung
    int timed_stage; // or zero for all
};

static inline bool left_first(const struct job *job)
{
    return job->p * job->r * (job->q + job->s) <=
           job->q * job->s * (job->r + job->p);
}
