#include "matmul/product.h"
#define RUNG_LIST "planted/rungs.def"
#include "harness/table.h"

int main(int argc, char **argv)
{
    static const struct problem problem = {
        .name = "planted",
        .about = "Wrong products, for the checks to catch.",
        PRODUCT_PROBLEM,
        .rungs = rungs,
        .check = product_check,
    };
    return harness_main(&problem, argc, argv);
}
