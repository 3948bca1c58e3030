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
// the elements that they would in FP32. On an H100 an infinity can make the
// call many times slower, as can sums above 2^96, and NaN if a side is short.
//
// Partial sums take up to about 32 MiB of working space. If m and n are both
// 128 or more, it may instead be one and a half times as large as a and b
// together, and larger by each of them that is transposed, by a 4096th of c,
// and by 18 MiB. Up to 12 bytes before a row of a or b may be read, within the
// same aligned 16, and ignored.
PP_API pp_status pp_sgemm(const pp_gpu *gpu, bool transpose_a, bool transpose_b,
                          size_t m, size_t n, size_t k, float alpha,
                          const float *a, size_t lda, const float *b,
                          size_t ldb, float beta, float *c, size_t ldc);
PP_API size_t pp_sgemm_work(bool transpose_a, bool transpose_b, size_t m,
                            size_t n, size_t k);

// The same with more arguments, each of which may be left as zero.
typedef struct {
    size_t m, n, k;
    const float *a, *b;
    float *c;
    bool transpose_a, transpose_b;
    size_t lda, ldb, ldc; // 0: the rows have no gaps between them
    bool scaled;          // false: alpha is 1 and beta is 0
    float alpha, beta;
    const float *bias; // n numbers, which are added to every row of c
    size_t batch;      // the number of products, below 2^31; 0 means 1
    // Elements from one product's matrix to the next one's. With 0, all share
    // one factor. The c's must follow one another, or lie side by side in a
    // wider matrix, and no other array may lie between the first and the last.
    size_t stride_a, stride_b, stride_c;
    // Two launches at most, even if more would be quicker for the GPU. This is
    // for a caller whose GPU is waiting for the host.
    bool few_launches;
} pp_sgemm_arguments;

// A product's bits may depend on the size of its batch. The working space is
// that of one product, as pp_sgemm_work gives it.
PP_API pp_status pp_sgemm_with(const pp_gpu *gpu,
                               const pp_sgemm_arguments *arguments);
