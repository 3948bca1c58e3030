// Tangled from the chapter histogram; edit that.
// What the histogram's files share.
#pragma once
#include "parperf/core/core.h"

struct histogram {
    size_t n, bins;
    const uint32_t *ind;
    const float *val;
    float *hist;
};

enum method { ONE_PASS, PRIVATE_TABLES, PARTITIONED };
enum { PRIVATE_BINS = 12288, WIDEST = 65535 };

static inline enum method method_for(size_t n, size_t bins)
{
    if (bins <= PRIVATE_BINS)
        return PRIVATE_TABLES;
    return n < 1 << 23 || n < bins / 8 ? ONE_PASS : PARTITIONED;
}

// No bucket has more than `widest` bins. This needs CUDA.
C_LINKAGE pp_status pp_histogram_by(const pp_gpu *, struct histogram,
                                    enum method, size_t widest);
C_LINKAGE size_t pp_partition_work(size_t n);
