// Tangled from the chapter sgemm; edit that.
#pragma once
#include "parperf/core/pp.h"

// c = alpha op(a) op(b) + beta c, where op(a) is m by k and op(b) is k by n.
// With transpose_a, op(a) is the transpose of a, which is then k by m.
//
// Sizes and leading dimensions are below 2^31. If beta is zero, c is not read.
// If alpha or k is zero, a and b are not read. Every operation is in FP32, and
// the same call gives the same bits on the same processor.

// On the CPU, with OpenMP's threads. While it runs it allocates up to 17 MB, or
// 9 MB and 256 KiB for each thread.
PP_API pp_status pp_sgemm_cpu(bool transpose_a, bool transpose_b, size_t m,
                              size_t n, size_t k, float alpha, const float *a,
                              size_t lda, const float *b, size_t ldb,
                              float beta, float *c, size_t ldc);

// On the GPU. Each sum takes its terms in order, by fused multiply-adds. Only
// transposed factors need working space.
PP_API pp_status pp_sgemm_fp32(const pp_gpu *gpu, bool transpose_a,
                               bool transpose_b, size_t m, size_t n, size_t k,
                               float alpha, const float *a, size_t lda,
                               const float *b, size_t ldb, float beta, float *c,
                               size_t ldc);
PP_API size_t pp_sgemm_fp32_work(bool transpose_a, bool transpose_b, size_t m,
                                 size_t n, size_t k);
