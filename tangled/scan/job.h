// Tangled from the chapter scan; edit that.
// An array, and its prefix sums or the values that are kept.
#pragma once
#include "harness/jobs.h"
#include "parperf/scan/pp_scan.h"

enum { HIGHEST_KEPT = INT32_MAX };

#define JOB_LIST "scan/job.def"
struct job {
#include "harness/members.h"
};
