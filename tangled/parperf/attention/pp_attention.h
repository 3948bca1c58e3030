// Tangled from the chapter flash-attention; edit that.
#pragma once
#include "parperf/core/pp.h"

typedef enum { PP_FP16, PP_FP32, PP_FP64 } pp_precision;

// r = softmax(scale q k') v for each of the heads, with a softmax on each row.
// All four arrays hold numbers of the given precision, head after head, with no
// gaps. A head's q is m by dk, its k is n by dk, its v is n by dv, and its r is
// m by dv. A batch is simply more heads. The scale must be positive and finite,
// and is usually 1 / sqrt(dk). If causal, query i sees only the keys 0 to i.
// With no keys, r is zero. heads m, heads n, dk and dv are each below 2^31.
//
// Any dk and dv work. Those up to 256 use tensor cores from Ampere on, and 64
// and 128 are the tuned ones. The same call gives the same bits on the same
// GPU. The working space is at most a copy of q, k and v with rows padded to
// eight elements, a few numbers for each query, and 2^16 rows of partial sums.
//
// FP32 may have any range, provided that no dot product overflows, nor n times
// a value. A result's error is of FP32's order beside the largest of its row.
// Queries for which tensor cores cannot promise that are done again without
// them, over ten times more slowly. An infinity or NaN in v can spoil its
// column of r in that head, even for queries from which it is masked.
PP_API pp_status pp_attention(const pp_gpu *gpu, pp_precision precision,
                              bool causal, size_t heads, size_t m, size_t n,
                              size_t dk, size_t dv, double scale, const void *q,
                              const void *k, const void *v, void *r);
PP_API size_t pp_attention_work(pp_precision precision, size_t heads, size_t m,
                                size_t n, size_t dk, size_t dv);
