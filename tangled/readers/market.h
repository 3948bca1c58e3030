// Tangled from the chapter readers; edit that.
// Matrix Market files of real numbers.
#pragma once
#include "readers/text.h"

struct market_entry {
    int32_t row, column; // from 0
    double value;
};

struct market_file {
    struct reader reader;
    size_t rows, columns;
    size_t listed, most; // entries in the file; with their mirror images
    enum { MARKET_COORDINATE, MARKET_ARRAY } format;
    enum { MARKET_REAL, MARKET_INTEGER, MARKET_PATTERN } field;
    enum { MARKET_GENERAL, MARKET_SYMMETRIC, MARKET_SKEW } symmetry;
};

// Reads as far as the sizes.
void market_open(struct market_file *, const char *path);
// Reads the rest into room for `most`, and closes the file. The entries come
// out in order of row and column, with repeats added up. Returns their number.
size_t market_read(struct market_file *, struct market_entry *);
// Writes a dense matrix, whose values are given column by column.
void market_write(const char *path, const double *values, size_t rows,
                  size_t columns, bool integers);
