// Tangled from the chapter readers; edit that.
// Matrices as text: "rows columns", then the entries row by row.
#pragma once
#include "readers/text.h"

struct matrix_file {
    struct reader reader;
    size_t rows, columns;
};

void matrix_open(struct matrix_file *, const char *path);
void matrix_read(struct matrix_file *, float *entries); // and closes it
// Writes two decimals at most: 3.9, 314.99, 475.
void matrix_write(const char *path, const float *entries, size_t rows,
                  size_t columns);
