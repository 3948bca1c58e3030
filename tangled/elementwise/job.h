// Tangled from the chapter elementwise; edit that.
// C = (A + B') (B' - A), element by element.
#pragma once
#include "harness/jobs.h"

enum { LARGEST = 8192 };

#define JOB_LIST "elementwise/job.def"
struct job {
#include "harness/members.h"
};

ANYWHERE int64_t formula(int64_t a, int64_t b)
{
    return (int64_t)(((uint64_t)a + b) * ((uint64_t)b - a));
}
