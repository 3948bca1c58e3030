// Tangled from chapters/15-sgemm.nw; edit that file.
// The CPU's products that are compiled once for each kind of vector.
#pragma once
#include "matmul/product.h"
#include "sgemm/vectors.h"

struct blocks {
    size_t rows, terms, columns;
};

struct products {
    void (*in_place)(const struct job *);
    void (*packed)(const struct job *, struct blocks);
};

extern const struct products avx512_products, avx2_products, portable_products;
void multiply_fringe(const struct job *, size_t i0, size_t rows, size_t j0,
                     size_t columns);
