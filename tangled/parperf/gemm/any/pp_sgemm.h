// Tangled from the chapter any-shape; edit that.
#pragma once
#include "parperf/core/pp.h"

// The product of pp_sgemm_fp32, under the same rules, by the way that a cost
// model expects to be fastest for this shape and this card. The terms may be
// added in any order, and on tensor cores, but the same call gives the same
// bits on the same GPU.
//
// With S the sum of the magnitudes of an element's terms, the sum is within
// FP32's bound, k 2^-24 S, or within (105 + ceil(k / 32)) 2^-24 S on tensor
// cores. That holds for factors of any range, unless the sum overflows or
// underflows. A product with the identity is exact. Infinities and NaN reach
// the elements that they would in FP32. On an H100 they can make the call many
// times slower, as can sums above 2^96.
//
// Partial sums take up to about 32 MiB of working space. If m and n are both
// 128 or more, it may instead be one and a half times as large as a and b
// together, and larger by each of them that is transposed. Up to 12 bytes
// before a row of a or b may be read, within the same aligned 16, and ignored.
PP_API pp_status pp_sgemm(const pp_gpu *gpu, bool transpose_a, bool transpose_b,
                          size_t m, size_t n, size_t k, float alpha,
                          const float *a, size_t lda, const float *b,
                          size_t ldb, float beta, float *c, size_t ldc);
PP_API size_t pp_sgemm_work(bool transpose_a, bool transpose_b, size_t m,
                            size_t n, size_t k);
