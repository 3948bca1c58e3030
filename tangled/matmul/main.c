// Tangled from the chapter matmul; edit that.
#include "matmul/case.h"
#include <string.h>
#define RUNG_LIST "matmul/rungs.def"
#include "harness/table.h"

static const char *span;

bool kernel_only(void)
{
    return span && strcmp(span, "kernel") == 0;
}

static const char *declines(const struct rung *rung, const size_t *size)
{
    (void)size;
    bool trip_alone = rung->uploads && rung->no_output;
    return kernel_only() && trip_alone ? "it has no kernel" : NULL;
}

static struct verdict check(struct job *job, const struct rung *rung)
{
    return job->expected ? check_case(job) : product_check(job, rung);
}

int main(int argc, char **argv)
{
    static const struct problem problem = {
        .name = "matmul",
        .about = "Multiplies A (M by K) and B (K by N). GPU times include "
                 "the transfers.\nCASE is a number from 0 to 9, or a folder "
                 "that holds input0.raw, input1.raw\nand perhaps output.raw. "
                 "The product goes to result.raw beside them.",
        PRODUCT_PROBLEM,
        .rungs = rungs,
        .check = check,
        .course_usage = "CASE...",
        .course = run_cases,
        .extras = {{"span", "time a GPU rung's trip, or its kernel alone",
                    &span, "trip,kernel"}},
        .declines = declines,
    };
    return harness_main(&problem, argc, argv);
}
