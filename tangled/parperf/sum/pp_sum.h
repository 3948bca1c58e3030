// Tangled from the chapter reduction; edit that.
// The sum of an array.
#pragma once
#include "parperf/core/pp.h"

// *sum = x[0] + ... + x[n - 1], and zero if n is. Like x, the sum is in the
// GPU's memory. The same values give the same bits, at any address and on any
// GPU. The error is at most (32 + n / 2^20) 2^-24 times the sum of the values'
// magnitudes.
PP_API pp_status pp_sum(const pp_gpu *gpu, size_t n, const float *x,
                        float *sum);
PP_API size_t pp_sum_work(size_t n);

// The sum on OpenMP's threads. It adds in doubles, in no fixed order, and
// rounds once.
PP_API pp_status pp_sum_cpu(size_t n, const float *x, float *sum);
