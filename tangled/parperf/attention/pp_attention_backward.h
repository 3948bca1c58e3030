// Tangled from the chapter training; edit that.
#pragma once
#include "parperf/attention/pp_attention.h"

// The gradients of some number with respect to the arrays of the same names.
typedef struct {
    const float *r; // which is given
    float *q, *k, *v;
    pp_strides of_r, of_q, of_k, of_v;
    // NULL, or m by n for each head of each sequence, one after another. It may
    // be summed over either, for a bias that they share. What lies between its
    // rows may be cleared.
    float *bias;
    size_t bias_pitch; // 0 means n
    bool summed_over_batch, summed_over_heads;
} pp_attention_gradients;

// `forward` describes a call of pp_attention_with in FP32, whose r and log_sums
// are now read. dk and dv are at most 256, and tensor cores take up to 128. The
// same call gives the same bits on the same GPU.
//
// A gradient's error is of FP32's order, as if each element of q, k, v and the
// gradient of r might also be off by 2^-39 of the largest in its row. A key
// that no query sees gets zeros, whatever it holds.
PP_API pp_status pp_attention_backward(const pp_gpu *gpu,
                                       const pp_attention_arguments *forward,
                                       const pp_attention_gradients *gradients);
// A copy of q, k, v and r, some numbers for each row, and up to 2^16 rows of
// partial sums for each gradient. It looks only at sizes, and whether the bias
// has a gradient.
PP_API size_t
pp_attention_backward_work(const pp_attention_arguments *forward,
                           const pp_attention_gradients *gradients);
