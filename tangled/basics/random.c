// Tangled from the chapter basics; edit that.
#include "basics/random.h"
#include <math.h>

uint64_t random_bits(uint64_t seed, uint64_t index)
{
    return random_at(scramble(seed), index);
}

void fill_signed(float *x, size_t count, uint64_t seed)
{
#pragma omp parallel for if (count > 65536)
    for (size_t i = 0; i < count; i++)
        x[i] = (float)(random_bits(seed, i) >> 40) * 0x1p-23F - 1;
}

void fill_nan(float *x, size_t count)
{
#pragma omp parallel for if (count > 65536)
    for (size_t i = 0; i < count; i++)
        x[i] = NAN;
}
