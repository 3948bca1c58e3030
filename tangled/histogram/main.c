// Tangled from chapters/11-histogram.nw; edit that file.
#include "histogram/job.h"
#define RUNG_LIST "histogram/rungs.def"
#include "harness/table.h"

int main(int argc, char **argv)
{
    static const struct problem problem = {
        .name = "histogram",
        .about = "Adds N values into 3L/7 - 10 bins. L is the size of the last "
                 "cache in bytes;\nleave it out to use each device's own.",
        .dimensions = "N L",
        .largest = (size_t)1 << 38,
        .usual = {"536870912", "536870912"},
        .last_dimension = cache_bytes,
        .small = "1x96,35x1000,1031x100003,25013x7919",
        .large = "2147483659x1000003,10000019x400000009",
        .extras = {{"indices", "uniform, skewed or awkward", &index_pattern,
                    "uniform,skewed,awkward"}},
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
