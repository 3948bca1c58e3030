// Tangled from the chapter sgemm; edit that.
#include "harness/vectors.h"
#include "sgemm/rungs.h"

enum { NEEDS_A_VECTOR = 1 };
#define RUNG_LIST "sgemm/rungs.def"
#include "harness/table.h"

static const char *declines(const struct rung *rung, const size_t *size)
{
    bool vector = size[0] == 1 || size[2] == 1;
    return rung->kind == NEEDS_A_VECTOR && !vector ? "M or N must be 1" : NULL;
}

int main(int argc, char **argv)
{
    static struct problem problem = {
        .name = "sgemm",
        .about = "Multiplies A (M by K) and B (K by N); copies are not timed.",
        PRODUCT_PROBLEM,
        .usual = {[CPU] = "2048x1024x2048", [GPU] = "2048x4096x2048"},
        .rungs = rungs,
        .check = product_check,
        .declines = declines,
        .extras = {VECTORS_OPTION},
    };
    problem.small = "1x1x1,2x3x5,35x79x19,64x32x64,131x12x132,7x36x130,"
                    "300x1x2,1x700x1,128x53x132,131x17x129";
    problem.large = "9000001x3x2,2x3x9000001,1021x1031x1033,46349x17x46349,"
                    "46349x46349x1,1x46348x46348,46349x46349x33";
    return harness_main(&problem, argc, argv);
}
