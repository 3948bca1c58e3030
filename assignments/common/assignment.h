// What an assignment's checker.c begins with. docs/teaching.md explains its use.
#pragma once
#define solve your_solve // the harness has a solve of its own
#include "assignment/solve.h"
#include "harness/jobs.h"
#include "harness/team.h"
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define JOB_LIST "assignment/job.def"
struct job {
#include "harness/members.h"
};

typedef __typeof__(solve) solver;
// The checker defines this. It calls the function with the job's arrays.
static void call(struct job *, solver *);

#include "assignment/kind.h"
#define RUNG_LIST "assignment/rungs.def"
#include "harness/table.h"

// The arguments are further members of the harness's struct problem.
#define ASSIGNMENT(...)                                        \
    int main(int argc, char **argv)                            \
    {                                                          \
        static struct problem problem = {.name = "assignment", \
                                         .about = "",          \
                                         .largest = 1 << 28,   \
                                         .rungs = rungs,       \
                                         .layout = job_layout, \
                                         __VA_ARGS__};         \
        adapt(&problem);                                       \
        return harness_main(&problem, argc, argv);             \
    }

// Only the first complaint is kept.
#define COMPLAIN(verdict, ...)       \
    (void)((verdict).right &&        \
           ((verdict).right = false, \
            snprintf((verdict).why, sizeof(verdict).why, __VA_ARGS__)))
