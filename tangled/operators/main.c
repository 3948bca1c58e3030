// Tangled from the chapter operators; edit that.
#include "harness/bits.h"
#include "operators/rows.h"
#include <math.h>
#include <stdlib.h>
#define RUNG_LIST "operators/rungs.def"
#include "harness/table.h"

static void poison(struct job *job, const struct rung *rung)
{
    (void)rung;
    job->last = NAN;
}

static struct verdict check(struct job *job, const struct rung *rung)
{
    struct verdict v = rows_check(job, rung);
    if (rung->kind != RECURRENCE)
        return v;
    struct job original = *job;
    original.b = allocate(job->rows * WIDTH, sizeof(float));
    cpu_original(&original);
    struct verdict bits = same_bits(job->b, original.b, job->rows * WIDTH);
    bits.error += same_bits(&job->last, &original.last, 1).error;
    bits.right = bits.error == 0;
    free(original.b);
    return bits.right && !v.right ? v : bits;
}

int main(int argc, char **argv)
{
    static const struct problem problem = {
        .name = "operators",
        .about = "A recurrence and a scan along rows of 64 floats.",
        ROWS_PROBLEM,
        .rungs = rungs,
        .poison = poison,
        .check = check,
    };
    return harness_main(&problem, argc, argv);
}
