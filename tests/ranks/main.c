// Rungs in which the last MPI rank differs from the others.
#include "harness/team.h"
#include "matmul/product.h"
#define RUNG_LIST "ranks/rungs.def"
#include "harness/table.h"

static bool is_last(void)
{
    return team_rank() == team_size() - 1;
}

void last_is_slow(struct job *job)
{
    cpu_parallel(job);
    claim_seconds(is_last() ? 0.5 : 0.25);
}

void last_is_wrong(struct job *job)
{
    if (!is_last())
        cpu_parallel(job);
}

void last_dies(struct job *job)
{
    if (is_last())
        die(BAD_INPUT, "the last rank gives up");
    cpu_parallel(job);
}

int main(int argc, char **argv)
{
    static const struct problem problem = {
        .name = "ranks",
        .about = "The harness under MPI.",
        PRODUCT_PROBLEM,
        .rungs = rungs,
        .check = product_check,
    };
    return harness_main(&problem, argc, argv);
}
