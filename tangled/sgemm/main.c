// Tangled from chapters/15-sgemm.nw; edit that file.
#include "matmul/product.h"
#define RUNG_LIST "sgemm/rungs.def"
#include "harness/table.h"

int main(int argc, char **argv)
{
    static const struct problem problem = {
        .name = "sgemm",
        .about = "Multiplies A (m by n) and B (n by p); copies are not timed.",
        PRODUCT_PROBLEM,
        .usual = {[CPU] = "2048x1024x2048", [GPU] = "2048x4096x2048"},
        .rungs = rungs,
        .check = product_check,
    };
    return harness_main(&problem, argc, argv);
}
