// Tangled from the chapter tsp; edit that.
// Local search of one long tour, in pieces.
#pragma once
#include "tsp/search/search.h"

enum { PIECE = 2000 }; // the most cities in one

struct piece {
    int n, nearest, last; // `last` is -1 for a whole tour
    enum metric metric;
    double units, *points;
    uint32_t *near;
};

struct pieces {
    struct piece all; // one after another
    int count, walkers;
    uint32_t *cities; // the job's number for each city of `all`
    uint32_t *tours;  // PIECE places for each walker
    int64_t *changes; // in the length of each walker's piece
};

ANYWHERE size_t start_of(const struct pieces *pieces, int k)
{
    return (size_t)k * pieces->all.n / pieces->count;
}

ANYWHERE struct piece piece_of(const struct pieces *pieces, int k)
{
    struct piece piece = pieces->all;
    size_t start = start_of(pieces, k);
    piece.n = (int)(start_of(pieces, k + 1) - start), piece.last = piece.n - 1;
    piece.points += 3 * start, piece.near += NEAREST * start;
    return piece;
}

typedef void run_pieces(struct pieces *, struct round);
C_LINKAGE void search_in_pieces(struct job *, int walkers, run_pieces *);
// Also fills `near`, with NEAREST for each city.
C_LINKAGE void greedy_tour(const struct job *, uint32_t *near, uint32_t *tour);
// Stops at a local optimum, or when the clock reaches `deadline`.
C_LINKAGE void descend(const struct job *, uint32_t *near, uint32_t *tour,
                       double deadline);
