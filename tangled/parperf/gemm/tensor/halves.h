// Tangled from the chapter tensor-gemm; edit that.
// How much room the halves of two matrices take.
#pragma once
#include "parperf/gemm/fp32/product.h"

enum { STEP = 64 };       // terms
enum { LINE = 2 * STEP }; // bytes of one line in one k-tile
enum { PIECES = LINE / 16 };
enum { PANEL_ROWS = 16, PANEL_COLUMNS = 64 }; // of C
enum { MOST_PIECES = 8, MOST_SHARES = 144 };  // of a tile; in the last wave

enum { MOST_REPAIRS = 16 }; // in a strip

struct tally { // of one line
    unsigned top, large, tiny, nonzero;
};

struct census {
    unsigned infinite, tiny, few, weakness[2], unfit[2], empty[2], handed_over;
    unsigned repairs;                     // that have been put off
    unsigned arrived[MOST_SHARES / 2][8]; // for each warp of a tile in pieces
};

static inline size_t pieces_in_last_wave(size_t tiles, size_t steps,
                                         size_t multiprocessors)
{
    size_t left = tiles % multiprocessors;
    size_t pieces = left ? smaller(multiprocessors, MOST_SHARES) / left : 1;
    pieces = smaller(smaller(pieces, MOST_PIECES), steps / 8);
    return pieces ? pieces : 1;
}

static inline double steps_of_busiest(size_t tiles, size_t steps,
                                      size_t multiprocessors)
{
    size_t pieces = pieces_in_last_wave(tiles, steps, multiprocessors);
    size_t last = pieces > 1 ? tiles_in(steps, pieces) + pieces + 2 : steps;
    return (double)((tiles_in(tiles, multiprocessors) - 1) * steps + last);
}

// For the totals of the last wave, with tiles of any of our sizes.
static inline size_t bytes_of_pieces(size_t M, size_t K, size_t N)
{
    size_t tiles = tiles_in(M, 256) * tiles_in(N, 128);
    size_t pieces = smaller(MOST_PIECES, tiles_in(K, STEP) / 8);
    size_t shares = pieces > 1 ? smaller(tiles * pieces, MOST_SHARES) : 0;
    return shares * 256 * 128 * sizeof(float);
}

// Each line has a shift, a threshold, and room for three k-tiles in each step.
// Each panel has a flag, and room to list its repairs.
static inline size_t bytes_of_parts(size_t M, size_t K, size_t N)
{
    size_t line = 3 * tiles_in(K, STEP) * LINE + sizeof(int) + sizeof(float);
    size_t panels = tiles_in(M, PANEL_ROWS) * tiles_in(N, PANEL_COLUMNS);
    return bytes_of_pieces(M, K, N) + (M + N) * line + sizeof(struct census) +
           panels * (1 + sizeof(unsigned) * 2 * MOST_REPAIRS);
}
