// Tangled from the chapter probes; edit that.
// A gather from x to y, on the GPU.
#pragma once
#include "harness/harness.h"

enum { MOST_STRIDE = 64 };

struct pattern {
    size_t stride, shift; // in global memory
    size_t width, group;  // in shared memory; group is 0 if it is not used
};

struct job {
    size_t warps;
    float *x, *y, *gpu_x, *gpu_y;
    struct pattern pattern;
};
