// Tangled from the chapter transpose; edit that.
// A square complex matrix and its conjugate transpose.
#pragma once
#include "harness/jobs.h"

#define JOB_LIST "transpose/job.def"
struct job {
#include "harness/members.h"
};
