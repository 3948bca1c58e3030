#pragma once
#include <stddef.h>

#define SOFTENING 0.01F // the square of epsilon

// bodies has n rows of x, y, z and mass, and is aligned to 16 bytes. Set the n rows
// of accelerations, each of x, y and z. Both are on the GPU. n is at least 1.
#ifdef __cplusplus
extern "C"
#endif
    void
    solve(int n, const float *bodies, float *accelerations);
