// Tangled from chapters/18-scheduling.nw; edit that file.
// A queue of tasks, and their finishing times.
#pragma once
#include "harness/harness.h"

enum { MOST_CORES = 1000, MOST_TASKS = 100000, LONGEST = 100 };

struct task {
    int duration, priority;
};

struct job {
    int m, n;
    struct task *tasks, *gpu_tasks;
    int *finish, *expected, *gpu_finish;
    int used, looks; // cores that ran a task; cores looked at in searches
};

C_LINKAGE double job_bytes(const size_t *size, enum device);
C_LINKAGE struct job *job_allocate(const size_t *size);
C_LINKAGE struct job *job_ready(struct job *); // once the tasks are filled in
C_LINKAGE struct job *job_create(const size_t *size, uint64_t seed);
C_LINKAGE void job_poison(struct job *, const struct rung *);
C_LINKAGE struct verdict job_check(struct job *, const struct rung *);
C_LINKAGE struct work job_work(const struct job *, const struct rung *);
C_LINKAGE void job_destroy(struct job *);
