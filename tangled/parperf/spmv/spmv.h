// Tangled from the chapter sparse; edit that.
// The merge path, and the sizes of a product's pieces.
#pragma once
#include "parperf/core/core.h"
#include "parperf/spmv/pp_spmv.h"

struct point {
    int32_t row, entry; // how many of each are done
};

ANYWHERE struct point point_after(size_t steps, const int32_t *start,
                                  size_t rows)
{
    size_t low = 0, high = rows;
    // narrow low and high to the number of rows that are done
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (middle + start[middle + 1] < steps)
            low = middle + 1;
        else
            high = middle;
    }
    struct point p = {(int32_t)low, (int32_t)(steps - low)};
    return p;
}

enum { TILE_STEPS = 2048, LONGEST_IN_SLICE = 128, CHUNK = 1024 };

static inline size_t most_chunks(size_t entries)
{
    return entries / LONGEST_IN_SLICE;
}

// Where each array of a plan begins, in bytes. A count of chunks comes first.
struct plan_layout {
    size_t chunks, slices, lengths, values, columns, end;
};

static inline struct plan_layout layout_of_plan(const pp_sparse *a)
{
    size_t slices = tiles_in(a->rows, 32);
    struct plan_layout l;
    l.chunks = 16;
    l.slices = l.chunks + 16 * most_chunks(a->entries);
    l.lengths = l.slices + 16 * slices;
    l.values = 256 * tiles_in(l.lengths + 32 * slices, 256);
    l.columns = l.values + (a->doubles ? 8 : 4) * a->entries;
    l.end = l.columns + 4 * a->entries;
    return l;
}
