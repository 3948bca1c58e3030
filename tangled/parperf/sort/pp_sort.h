// Tangled from the chapter sort; edit that.
// A stable radix sort of keys of 32 bits.
#pragma once
#include "parperf/core/pp.h"

typedef enum { PP_UNSIGNED, PP_SIGNED, PP_FLOAT } pp_key;

// Floats are ordered by their signs and magnitudes: -0 is below +0, and a NaN
// is beyond the infinity of its own sign.
typedef struct {
    pp_key type;
    bool descending;
    // 0 for all 32. Otherwise the keys are unsigned and below 2^bits, and a
    // pass is saved for each byte that is not needed.
    int bits;
} pp_order;

// A NULL order means unsigned keys, ascending. The input is left as it was.
PP_API pp_status pp_sort(const pp_gpu *gpu, const pp_order *order, size_t n,
                         const void *keys, void *sorted);
// The same, and moves each key's value of 4 or 8 bytes along with it. Equal
// keys keep their order.
PP_API pp_status pp_sort_pairs(const pp_gpu *gpu, const pp_order *order,
                               size_t n, const void *keys, void *sorted,
                               size_t value_bytes, const void *values,
                               void *moved);
// A little more than the keys and values themselves. For pp_sort, give 0.
PP_API size_t pp_sort_work(size_t n, size_t value_bytes);
