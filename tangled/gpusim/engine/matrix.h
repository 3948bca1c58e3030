// Tangled from the chapter sim-arithmetic; edit that.
// The small matrices of one instruction for the tensor cores.
#pragma once
#include "gpusim/engine/request.h"

enum part { FACTOR_A, FACTOR_B, SUMS, ARRIVING, LEAVING, PARTS };
enum { MOST_ELEMENTS = 256 * 32 };

struct matrix {
    const struct type *type;
    int rows, columns;
    enum part part; // that it plays
    int run;        // a lane's elements that are neighbours in a row
    char *data;     // by rows
};

static inline int run_in_factor(const struct type *t)
{
    return MAX(4 / t->bytes, 1);
}

// The number, by rows, of a lane's n'th element.
static inline int element_of(const struct matrix *m, unsigned lane, int n)
{
    int step = n / m->run, down = m->rows / 8;
    int column = (step / down * 4 + (int)lane % 4) * m->run + n % m->run;
    return ((int)lane / 4 + 8 * (step % down)) * m->columns +
           column % m->columns;
}

void gather(AT_WARP, const struct matrix *, const struct operand *);
void scatter(AT_WARP, const struct matrix *, const struct operand *);
// Serves a request whose lanes each have a piece of a row or of a column.
void move_matrix(AT_WARP, const struct matrix *, struct request *,
                 const uint16_t *elements, int step);
// The result takes the place of the sums, in the instruction's first type.
void multiply(AT_WARP, const struct matrix *a, const struct matrix *b,
              struct matrix *sums, bool added, bool negated);
void require_whole_warp(AT_WARP, lanes);
