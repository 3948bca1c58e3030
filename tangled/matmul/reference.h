// Tangled from chapters/13-matmul.nw; edit that file.
// Deciding whether a product in floats is right.
#pragma once
#include "matmul/product.h"

#define UNIT_ROUNDOFF 0x1p-24

struct exact { // sums over the terms of one entry
    double value, magnitudes, squares;
};

struct exact exact_entry(const struct job *, size_t i, size_t j);
struct verdict wrong_entry(size_t i, size_t j, double got, double wanted);
// For random A and B only.
struct reference *reference_create(const struct job *, uint64_t seed);
struct verdict reference_check(const struct job *);
void reference_destroy(struct reference *);
