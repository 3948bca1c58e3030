// Tangled from the chapter tensor-gemm; edit that.
// How much room the halves of two matrices take.
#pragma once
#include "parperf/gemm/fp32/product.h"

enum { STEP = 64 };       // terms
enum { LINE = 2 * STEP }; // bytes of one line in one k-tile
enum { PIECES = LINE / 16 };

struct census {
    unsigned broken, tiny, few, weakness[2], handed_over;
};

// Each line has a shift, and room for three k-tiles in each step.
static inline size_t bytes_of_parts(size_t M, size_t K, size_t N)
{
    size_t line = 3 * tiles_in(K, STEP) * LINE + sizeof(int);
    return (M + N) * line + sizeof(struct census);
}
