// Tangled from the chapter flash-attention; edit that.
// One head's matrices, what its queries may see, and their log-sum-exps.
#pragma once
#include "parperf/attention/attention.h"
#include "parperf/attention/softmax.cuh"

template <typename T> struct matrix {
    const T *start;
    size_t pitch;
    unsigned rows, columns;

    __device__ real<T> operator()(unsigned i, unsigned j) const
    {
        return i < rows && j < columns ? (real<T>)start[i * pitch + j] : 0;
    }
};

// The keys that some query of this head may see.
static __device__ inline unsigned length_of(const heads &h, unsigned head)
{
    unsigned n = keys_seen(&h, h.m - 1);
    return h.lengths ? min(n, max(0, h.lengths[head / h.of_q.heads])) : n;
}

// Each of these takes the number of a head of queries.
template <typename T>
__device__ matrix<T> queries_of(const heads &h, unsigned head)
{
    return {(const T *)h.q + offset_of(h.of_q, head, 0), h.of_q.row, h.m, h.dk};
}

template <typename T>
__device__ matrix<T> keys_of(const heads &h, unsigned head)
{
    return {(const T *)h.k + offset_of(h.of_k, head / h.group, 0), h.of_k.row,
            length_of(h, head), h.dk};
}

template <typename T>
__device__ matrix<T> values_of(const heads &h, unsigned head)
{
    return {(const T *)h.v + offset_of(h.of_v, head / h.group, 0), h.of_v.row,
            length_of(h, head), h.dv};
}

// To base two. The product is rounded by itself, so that all kernels agree.
static __device__ inline float as_bias(float x)
{
    return __fmul_rn(x, (float)M_LOG2E);
}

static __device__ inline double as_bias(double x)
{
    return __dmul_rn(x, M_LOG2E);
}

static __device__ inline float as_bias(bool seen)
{
    return seen ? 0 : -INFINITY;
}

template <typename T> struct sight {
    const heads &h;
    size_t start;
    unsigned n;

    __device__ sight(const heads &all, unsigned head)
        : h(all), start(h.mask ? offset_of(h.of_mask, head, 0) : 0),
          n(length_of(h, head))
    {
    }

    __device__ real<T> bias(unsigned i, unsigned j) const
    {
        size_t at = start + i * h.of_mask.row + j;
        if (i >= h.m || j >= min(keys_seen(&h, i), n))
            return -INFINITY;
        if (!h.mask)
            return 0;
        return h.is_bias ? as_bias((real<T>)((const T *)h.mask)[at])
                         : as_bias(((const bool *)h.mask)[at]);
    }
};

template <typename Real>
__device__ Real score_of(Real dot, Real factor, Real bias)
{
    return bias == -INFINITY ? bias : dot * factor + bias;
}

template <typename Real>
__device__ void put_log_sum(const heads &h, size_t head, unsigned i,
                            Real running_max, Real sum)
{
    if (!h.log_sums || i >= h.m)
        return;
    double x = sum == 0 ? INFINITY : ((double)running_max + log2(sum)) * M_LN2;
    size_t start = head * h.log_sums_pitch,
           end = i + 1 < h.m ? i + 1 : h.log_sums_pitch;
#pragma unroll 1
    for (size_t at = start + i; at < start + end; at++, x = INFINITY)
        if (h.long_log_sums)
            ((double *)h.log_sums)[at] = x;
        else
            ((float *)h.log_sums)[at] = (float)x;
}
