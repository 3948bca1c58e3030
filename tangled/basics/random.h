// Tangled from the chapter basics; edit that.
// The numbers that the programs' inputs are made of.
#pragma once
#include "parperf/core/core.h"

// The index'th number of the random sequence that belongs to a seed.
C_LINKAGE uint64_t random_bits(uint64_t seed, uint64_t index);
// Fills x with numbers uniform on [-1, 1).
C_LINKAGE void fill_signed(float *x, size_t count, uint64_t seed);
// Fills x with NaN, which passes no check.
C_LINKAGE void fill_nan(float *x, size_t count);

ANYWHERE uint64_t scramble(uint64_t z)
{
    z = (z ^ (z >> 30)) * 0xbf58476d1ce4e5b9U;
    z = (z ^ (z >> 27)) * 0x94d049bb133111ebU;
    return z ^ (z >> 31);
}

// The key is a scrambled seed.
ANYWHERE uint64_t random_at(uint64_t key, uint64_t index)
{
    return scramble(key + (index + 1) * 0x9e3779b97f4a7c15U);
}
