// Two arrays of ints on the GPU: x counts up from 0, and y starts as zeros.
#pragma once
#include "harness/harness.h"

enum { COUNT = 256 };

struct job {
    int *x, *y;
    int (*expected)(int i); // what the rung says y[i] should be
};
