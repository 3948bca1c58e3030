// Tangled from chapters/12-conv2d.nw; edit that file.
#include "conv2d/job.h"
#define RUNG_LIST "conv2d/rungs.def"
#include "harness/table.h"

static const char *out;

static bool course(int count, char **arguments)
{
    return solve_files(count, arguments, out);
}

int main(int argc, char **argv)
{
    static const struct problem problem = {
        .name = "conv2d",
        .about = "Convolves a w by w matrix of integers with a k by k filter.",
        .dimensions = "w k",
        .largest = LARGEST,
        .small = "1x1,1x9,2x3,5x11,35x5,37x9,48x3,48x7,52x9,48x11,67x1,132x3,"
                 "272x3",
        .large = "4099x9,4096x13,46349x3",
        .rungs = rungs,
        .bytes = job_bytes,
        .create = job_create,
        .poison = job_poison,
        .check = job_check,
        .work = job_work,
        .destroy = job_destroy,
        .course_usage = "MATRIX FILTER [ANSWER]",
        .course = course,
        .extras = {{"out", "with files: write the result here", &out, NULL}},
    };
    return harness_main(&problem, argc, argv);
}
