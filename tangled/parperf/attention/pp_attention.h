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
// them, about ten times more slowly.
//
// A key and a value that a query does not see may hold anything, NaN included.
// They can change only its result's last bits, and the time that it takes.
PP_API pp_status pp_attention(const pp_gpu *gpu, pp_precision precision,
                              bool causal, size_t heads, size_t m, size_t n,
                              size_t dk, size_t dv, double scale, const void *q,
                              const void *k, const void *v, void *r);
PP_API size_t pp_attention_work(pp_precision precision, size_t heads, size_t m,
                                size_t n, size_t dk, size_t dv);

// Elements from one sequence of the batch, one head, and one row to the next.
// The elements of a row are adjacent.
typedef struct {
    size_t batch, head, row;
} pp_strides;

// The same with more arguments. Those after r may be left as zero.
typedef struct {
    pp_precision precision;
    size_t heads, m, n, dk, dv; // heads of queries, in each sequence
    const void *q, *k, *v;
    void *r;
    size_t batch;     // sequences; 0 means 1
    size_t key_heads; // divides heads; so many neighbours share a k and a v
    double scale;     // 0 means 1 / sqrt(dk)
    bool causal;
    // A row of 0 means that there are no gaps. No other array may lie between
    // the first and the last element of an output.
    pp_strides of_q, of_k, of_v, of_r;
    // At most one of these, with an element for each score. A key is hidden
    // where the mask is false, or where the bias is -INFINITY or so low that
    // log2(e) times it is. A query that sees no key gives zeros.
    const bool *mask;
    const void *bias;       // in the given precision; added to the scores
    pp_strides of_mask;     // or of the bias. Here a stride of 0 repeats it
    const int32_t *lengths; // each sequence's number of keys, from 0 to n
    // An output: for each query, the logarithm of the sum of exp(score), or
    // +INFINITY if it sees no key. They are floats, or for FP64 doubles.
    void *log_sums;
    size_t log_sums_pitch; // for each head, 0 meaning m; extras are +INFINITY
    bool long_log_sums;    // doubles in any precision, for better gradients
} pp_attention_arguments;

// The working space is pp_attention_work's, for batch times heads.
PP_API pp_status pp_attention_with(const pp_gpu *gpu,
                                   const pp_attention_arguments *arguments);
