// Tangled from the chapter histogram; edit that.
// A weighted histogram.
#pragma once
#include "parperf/core/pp.h"

// table[h] = the sum of the values[i] for which indices[i] is h, for each h
// below `bins`. Other indices are ignored, and a bin that none names is zero.
// The additions are in floats and in no fixed order, and may flush subnormal
// numbers to zero. n may be up to 2^40, and bins up to 2^32 - 1. The working
// space is at most 7.4 bytes for each pair, and 150 KiB more.
PP_API pp_status pp_histogram(const pp_gpu *gpu, size_t n,
                              const uint32_t *indices, const float *values,
                              size_t bins, float *table);
PP_API size_t pp_histogram_work(size_t n, size_t bins);
