// Tangled from the chapter tensor-gemm; edit that.
// The three matrices of a product, whichever way they are stored.
#pragma once
#include "parperf/gemm/fp32/gpu.cuh"

struct factor { // the rows of A, or the columns of B
    const float *x;
    unsigned lines, line_step, term_step; // one of the steps is 1

    __device__ const float *at(size_t line, size_t k) const
    {
        return x + line * line_step + k * term_step;
    }
};

inline factor rows_of_a(const product &g)
{
    steps s = steps_of(g.lda, g.transposed_a);
    return {g.a, g.M, (unsigned)s.down, (unsigned)s.across};
}

inline factor columns_of_b(const product &g)
{
    steps s = steps_of(g.ldb, g.transposed_b);
    return {g.b, g.N, (unsigned)s.across, (unsigned)s.down};
}

template <typename T> __device__ void move_on(T *&pointer, size_t step)
{
    pointer += step;
    asm("" : "+l"(pointer));
    __builtin_assume(__isGlobal(pointer));
}

struct output {
    float *c;
    unsigned rows, columns, down, across;
    float alpha, beta;
    const float *bias;
    bool is_turned; // then the bias has a number for each row, not each column

    __host__ __device__ output turned() const
    {
        return {c, columns, rows, across, down, alpha, beta, bias, !is_turned};
    }

    // put some sums in a column
    // They go to rows i, i + apart and so on, as far as those exist.
    template <int N>
    __device__ void put(unsigned i, unsigned j, int apart, float (&x)[N]) const
    {
        float *to = c + (size_t)i * down + (size_t)j * across;
        size_t step = (size_t)apart * down;
        int left = j < columns ? (int)(rows - i) : 0;
        // Adding -0 changes no number, not even -0.
        float added = bias && !is_turned && left > 0 ? __ldg(bias + j) : -0.F;
        for (float &each : x)
            each = fmaf(each, alpha, added);
        if (bias && is_turned)
            for (int e = 0; e < N; e++)
                x[e] += e * apart < left ? __ldg(bias + (i + e * apart)) : 0;
        if (float *old = to; beta != 0)
            for (int e = 0; e < N; e++, move_on(old, step))
                x[e] += e * apart < left ? beta * *old : 0;
        for (int e = 0; e < N; e++, move_on(to, step))
            if (e * apart < left)
                *to = x[e];
    }
};

ANYWHERE output output_of(const product &g)
{
    return {g.c, g.M, g.N, g.ldc, 1, g.alpha, g.beta, g.bias, false};
}
