// Tangled from the chapter sort; edit that.
// Between the sort's C and its CUDA.
#pragma once
#include "parperf/core/core.h"
#include "parperf/sort/pp_sort.h"

enum { SMALLEST_SORT_TILE = 4096 };

struct sorting {
    pp_order order;
    size_t n, value_bytes;
    const void *keys, *values;
    void *sorted, *moved;
};

C_LINKAGE pp_status pp_sort_cuda(const pp_gpu *, const struct sorting *);
