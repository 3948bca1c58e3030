// Tangled from the chapter tensor-gemm; edit that.
// How much room the halves of two matrices take.
#pragma once
#include "parperf/gemm/fp32/product.h"

enum { STEP = 64 };       // terms
enum { LINE = 2 * STEP }; // bytes of one line in one k-tile
enum { PIECES = LINE / 16 };
enum { PANEL_ROWS = 16, PANEL_COLUMNS = 64 }; // of C

struct tally { // of one line
    unsigned top, large, tiny, nonzero;
};

struct census {
    unsigned infinite, tiny, few, weakness[2], unfit[2], empty[2], handed_over;
};

// Each line has a shift, a threshold, and room for three k-tiles in each step.
// Each panel has a flag.
static inline size_t bytes_of_parts(size_t M, size_t K, size_t N)
{
    size_t line = 3 * tiles_in(K, STEP) * LINE + sizeof(int) + sizeof(float);
    size_t panels = tiles_in(M, PANEL_ROWS) * tiles_in(N, PANEL_COLUMNS);
    return (M + N) * line + sizeof(struct census) + panels;
}
