// Tangled from chapters/01-ceilings.nw; edit that file.
#include "ceilings/job.h"
#define RUNG_LIST "ceilings/rungs.def"
#include "harness/table.h"

int main(int argc, char **argv)
{
    static const struct problem problem = {
        .name = "ceilings",
        .about = "Measures this machine's limits, on arrays of n floats.",
        .dimensions = "n",
        .largest = (size_t)1 << 33,
        .usual = {"67108864", "67108864"},
        .small = "1,3,191,1031",
        .large = "2147483659",
        .rungs = rungs,
        .bytes = job_bytes,
        .create = job_create,
        .poison = job_poison,
        .check = job_check,
        .work = job_work,
        .destroy = job_destroy,
    };
    return harness_main(&problem, argc, argv);
}
