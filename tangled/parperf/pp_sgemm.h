// Tangled from chapters/17-tensor-gemm.nw; edit that file.
#pragma once
#include "parperf/pp.h"

// The product of pp_sgemm_fp32, under the same rules, by the fastest way that
// we have. A large product on a data-centre GPU goes to the tensor cores, each
// float as two halves. With S the sum of the magnitudes of an element's terms,
// the sum is then within (105 + ceil(k / 64)) 2^-24 S of the truth, which is
// inside FP32's bound. It need not be exact where FP32 would be: a product with
// the identity can change an element's last two bits.
//
// Input of too wide a range for that bound, or with an infinity or a NaN, is
// noticed and multiplied in FP32. The same call gives the same bits on the same
// GPU. The working space is about as large as a and b together, and larger by
// each of them that is transposed.
PP_API pp_status pp_sgemm(const pp_gpu *gpu, bool transpose_a, bool transpose_b,
                          size_t m, size_t n, size_t k, float alpha,
                          const float *a, size_t lda, const float *b,
                          size_t ldb, float beta, float *c, size_t ldc);
PP_API size_t pp_sgemm_work(bool transpose_a, bool transpose_b, size_t m,
                            size_t n, size_t k);
