// Tangled from the chapter sparse; edit that.
// What the products with a plan and without one share.
#pragma once
#include "parperf/core/call.cuh"
#include "parperf/spmv/spmv.h"

template <typename T> struct product {
    const int32_t *start, *column;
    const T *value, *x;
    T *y, *parts, alpha, beta; // parts of rows, in the working space
};

template <typename T>
product<T> product_of(const pp_sparse *a, double alpha, const void *x,
                      double beta, void *y, void *work)
{
    return {a->start,     a->column, (const T *)a->value,
            (const T *)x, (T *)y,    (T *)work,
            (T)alpha,     (T)beta};
}

template <typename T>
__device__ void finish_row(const product<T> &p, size_t row, T sum)
{
    p.y[row] =
        p.beta == 0 ? p.alpha * sum : fma(p.beta, p.y[row], p.alpha * sum);
}

template <typename Term>
__device__ auto add_together(int begin, int end, int lanes, Term term)
{
    decltype(term(0)) sum = 0, terms[4];
    int count = end - begin;
#pragma unroll 1
    for (int k = (int)threadIdx.x & (lanes - 1); k < count; k += 4 * lanes) {
        for (int j = 0; j < 4; j++)
            terms[j] = k + j * lanes < count ? term(begin + k + j * lanes) : 0;
        for (auto each : terms)
            sum += each;
    }
    for (int gap = lanes / 2; gap > 0; gap /= 2)
        sum += __shfl_xor_sync(~0U, sum, gap);
    return sum;
}

template <typename Term>
__device__ auto add_range(int begin, int end, int lanes, Term term)
{
    bool is_long = end - begin > 32 * lanes;
    auto sum = add_together(begin, is_long ? begin : end, lanes, term);
    unsigned left =
        __ballot_sync(~0U, is_long && (threadIdx.x & (lanes - 1)) == 0);
    for (; left; left &= left - 1) {
        int owner = __ffs((int)left) - 1;
        auto whole = add_together(__shfl_sync(~0U, begin, owner),
                                  __shfl_sync(~0U, end, owner), 32, term);
        sum = threadIdx.x % 32 == owner ? whole : sum;
    }
    return sum;
}
