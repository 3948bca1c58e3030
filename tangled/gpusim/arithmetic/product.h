// Tangled from the chapter sim-arithmetic; edit that.
// The small matrices of one instruction for the tensor cores.
#pragma once
#include "gpusim/memory/request.h"

struct matrix {
    const struct type *type;
    int rows, columns;
    double *values;   // by rows
    uint8_t *origins; // SET, or why an element is not
};
#define MATRIX(name, type, rows, columns, most) \
    double name##_values[most];                 \
    uint8_t name##_origins[most];               \
    struct matrix name = {type, rows, columns, name##_values, name##_origins}

// `run` is the number of a lane's elements that are neighbours in a row.
void place_of(const struct matrix *, int run, unsigned lane, int element,
              int *row, int *column);
int run_in_factor(const struct type *);
void set_element(struct matrix *, int row, int column, const struct payload *,
                 int at);
void gather(AT_WARP, struct matrix *, const struct operand *, int run);
void scatter(AT_WARP, const struct matrix *, const struct operand *);
void multiply(AT_WARP, const struct matrix *a, const struct matrix *b,
              struct matrix *sums);
void require_whole_warp(AT_WARP, lanes);
