// Tangled from the chapter harness; edit that.
// How far a float sum of terms with random signs may be from the true one.
#pragma once
#include <math.h>

static inline double sum_bound(double terms, double sum, double magnitudes,
                               double squares)
{
    double worst = terms * magnitudes;
    double likely = 8 * sqrt(terms * (sum * sum + squares));
    return 0x1p-24 * fmin(worst, likely);
}
