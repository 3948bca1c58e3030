// Tangled from the chapter coalescing; edit that.
#include "operators/rows.h"
#define RUNG_LIST "coalescing/rungs.def"
#include "harness/table.h"

int main(int argc, char **argv)
{
    static const struct problem problem = {
        .name = "coalescing",
        .about = "B[i][j] = sqrt(B[i][j-1]) + A[i][j]^2, on rows of 64 floats.",
        ROWS_PROBLEM,
        .rungs = rungs,
        .check = rows_check,
    };
    return harness_main(&problem, argc, argv);
}
