// Tangled from the chapter attention; edit that.
// Included once for each kind of vector, after its names are defined.

TARGET static inline double total(vector v)
{
    for (int half = LANES / 2; half > 0; half /= 2)
        for (int lane = 0; lane < half; lane++)
            v[lane] += v[lane + half];
    return v[0];
}

TARGET static double dot(const double *x, const double *y, size_t count)
{
    vector sums = splat(0);
    size_t t = 0;
    for (; t + LANES <= count; t += LANES)
        sums = madd(load(x + t), load(y + t), sums);
    double sum = total(sums);
    for (; t < count; t++)
        sum += x[t] * y[t];
    return sum;
}

TARGET static void axpy(double *y, double a, const double *x, size_t count)
{
    size_t d = 0;
    for (; d + LANES <= count; d += LANES)
        store(y + d, madd(splat(a), load(x + d), load(y + d)));
    for (; d < count; d++)
        y[d] += a * x[d];
}

TARGET static inline vector power_of_two(vector x)
{
    typedef uint64_t bits __attribute__((vector_size(sizeof(vector))));
    // the coefficients c of the series
    enum { DEGREE = 10 };
    double c[DEGREE + 1] = {1};
    for (int i = 1; i <= DEGREE; i++)
        c[i] = c[i - 1] * M_LN2 / i;
    x = larger(splat(-500), x);
    vector whole = x + 0x1.8p52, f = x - (whole - 0x1.8p52);
    vector series = splat(c[DEGREE]);
    for (int i = DEGREE - 1; i >= 0; i--)
        series = madd(series, f, splat(c[i]));
    return (vector)((bits)series + ((bits)whole << 52));
}

TARGET static double weigh(double *s, size_t count)
{
    size_t even = count - count % LANES;
    vector maxima = splat(-INFINITY), sums = splat(0);
    for (size_t j = 0; j < even; j += LANES)
        maxima = larger(maxima, load(s + j));
    double row_max = -INFINITY, sum = 0;
    for (size_t j = 0; j < LANES + count - even; j++)
        row_max = fmax(row_max, j < LANES ? maxima[j] : s[even + j - LANES]);
    for (size_t j = 0; j < even; j += LANES) {
        vector weights = power_of_two(load(s + j) - row_max);
        store(s + j, weights);
        sums += weights;
    }
    for (size_t j = even; j < count; j++)
        sum += s[j] = exp2(s[j] - row_max);
    return sum + total(sums);
}

#include "attention/fused.h"

const struct loops LOOPS = {dot, axpy, weigh, fused};
