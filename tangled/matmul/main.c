// Tangled from chapters/13-matmul.nw; edit that file.
#include "matmul/case.h"
#define RUNG_LIST "matmul/rungs.def"
#include "harness/table.h"

static struct verdict check(struct job *job, const struct rung *rung)
{
    return job->reference ? product_check(job, rung) : check_case(job);
}

int main(int argc, char **argv)
{
    static const struct problem problem = {
        .name = "matmul",
        .about = "Multiplies A (m by n) and B (n by p). GPU times include "
                 "the transfers.\nCASE is a number from 0 to 9, or a folder "
                 "that holds input0.raw, input1.raw\nand perhaps output.raw. "
                 "The product goes to result.raw beside them.",
        PRODUCT_PROBLEM,
        .rungs = rungs,
        .check = check,
        .course_usage = "CASE...",
        .course = run_cases,
    };
    return harness_main(&problem, argc, argv);
}
