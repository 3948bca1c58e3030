// Tangled from the chapter estimates; edit that.
#include "estimates/job.h"
#include "harness/gpu.h"

#define RUNG_LIST "estimates/rungs.def"
#include "harness/table.h"

// The atomics leave the table changed, and a chain of loads needs zeros.
static void clear(struct job *job, const struct rung *rung)
{
    (void)rung;
    gpu_fill(job->gpu_zeros, 0, largest_table() * sizeof(unsigned));
}

int main(int argc, char **argv)
{
    static const struct problem problem = {
        .name = "estimates",
        .about = "Times one kind of operation, for the simulator's model.",
        .dimensions = "operations",
        .largest = INT32_MAX,
        .usual = {[GPU] = "65536"},
        .small = "1,35",
        .rungs = rungs,
        .layout = job_layout,
        .poison = clear,
    };
    return harness_main(&problem, argc, argv);
}
