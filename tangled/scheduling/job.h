// Tangled from the chapter scheduling; edit that.
// A queue of tasks, and their finishing times.
#pragma once
#include "harness/jobs.h"

enum { MOST_CORES = 1000, MOST_TASKS = 100000, LONGEST = 100 };

struct task {
    int duration, priority;
};

#define JOB_LIST "scheduling/job.def"
struct job {
#include "harness/members.h"
    int used, looks; // cores that ran a task; cores looked at in searches
};
