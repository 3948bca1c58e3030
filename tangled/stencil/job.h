// Tangled from the chapter stencil; edit that.
// A grid, or one rank's piece of it.
#pragma once
#include "harness/jobs.h"
#include "parperf/heat/heat.h"

#define RATE 0.2F

struct piece {
    struct trip g;            // its own cells and their halo, as one grid
    float *now, *next;        // g.in and g.out
    ptrdiff_t top, left;      // where its own cells begin in g
    ptrdiff_t rows, columns;  // how many are its own
    ptrdiff_t y, x;           // where g begins in the whole grid
    int halo;                 // its depth
    int up, down, west, east; // the neighbours' ranks, or MPI_PROC_NULL
    bool stuck;               // its unsafe sends were
    double started, began;    // the clock at its start, and at its first row
};

#define JOB_LIST "stencil/job.def"
struct job {
#include "harness/members.h"
    struct piece piece;
    bool late;    // rank 0 starts a second late
    bool shapes;  // the input is a picture
    uint64_t key; // or else random, from this
    double *expected;
    size_t side; // of `expected`
};

C_LINKAGE struct trip whole_grid(const struct job *, enum device);
float start_at(const struct job *, size_t y, size_t x);
void solve_in_doubles(struct job *);
struct verdict check_piece(const struct job *, const struct piece *);
void cut_piece(struct job *, bool squares, int halo, int nobody);
void prepare_piece(struct job *, bool squares, int halo);
void drop_piece(struct job *);
