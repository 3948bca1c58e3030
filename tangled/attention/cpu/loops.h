// Tangled from the chapter attention; edit that.
// The loops that are compiled once for each kind of vector.
#pragma once
#include "attention/job.h"
#include "harness/vectors.h"
#include <omp.h>
#include <string.h>

typedef double dot_loop(const double *x, const double *y, size_t count);
typedef void axpy_loop(double *y, double a, const double *x, size_t count);

struct loops {
    dot_loop *dot;
    axpy_loop *axpy;
    // Turns scores to base two into weights, and returns their sum.
    double (*weigh)(double *scores, size_t count);
    void (*fused)(const struct attention *, size_t group, size_t keys,
                  int threads);
};

extern const struct loops avx512_loops, avx2_loops, portable_loops;
const struct loops *best_loops(void);
