// Tangled from chapters/02-dependence.nw; edit that file.
// The arrays of the loop nest.
#pragma once
#include "dependence/order.h"

enum loop {
    WRITTEN_I = 1,
    WRITTEN_K,
    WRITTEN_J,
    FIRST_I,
    SECOND_I,
    SECOND_K,
    THIRD_I,
    THIRD_J,
    SWAPPED_J,
    SWAPPED_I
};

struct job {
    size_t n, m, count; // count is of the floats in A, B and C together
    float *a, *b, *c;   // consecutive parts of one allocation
    float *expanded, *before, *expected;
};

void cpu_original(struct job *);
