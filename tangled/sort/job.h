// Tangled from the chapter sort; edit that.
// Keys and their values, before and after sorting.
#pragma once
#include "harness/jobs.h"
#include "parperf/sort/pp_sort.h"

#define JOB_LIST "sort/job.def"
struct job {
#include "harness/members.h"
};
