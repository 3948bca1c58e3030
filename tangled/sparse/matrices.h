// Tangled from the chapter sparse; edit that.
// Symmetric patterns of many kinds, in CSR.
#pragma once
#include "basics/base.h"

struct pattern {
    size_t rows, columns, entries;
    int32_t *start, *column; // each row's columns ascend
};

#define PATTERNS                                                         \
    "stencil-5,stencil-7,stencil-27,blocks-3,blocks-6,mesh,road,banded," \
    "uniform-4,uniform-16,power-law,power-law-sorted,huge-rows"

// With about so many entries.
struct pattern make_pattern(const char *name, size_t entries, uint64_t seed);

// Sets the two ends of pair e, or returns false if there is no such pair.
typedef bool pair_function(const void *context, size_t e, int32_t ends[2]);
struct pattern pattern_of_pairs(size_t rows, size_t pairs, pair_function *,
                                const void *context);
void free_pattern(struct pattern *);
