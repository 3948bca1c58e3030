// Tangled from the chapter primes; edit that.
// The numbers 6k - 1 and 6k + 1.
#pragma once
#include <math.h>

static inline int kmax_for(int limit)
{
    return limit / 6 + (limit % 6 == 5);
}

static inline int two_and_three(int limit)
{
    return (limit >= 2) + (limit >= 3);
}
