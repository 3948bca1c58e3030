// Tangled from the chapter tsp; edit that.
// The distance between two points, by each of TSPLIB's rules.
#pragma once
#include "basics/base.h"
#include "basics/random.h"
#include <math.h>

enum metric { UNROUNDED, EUC, CEIL, MAN, MAX, ATT, GEO, EXPLICIT };

ANYWHERE double product(double a, double b)
{
#ifdef __CUDA_ARCH__
    return __dmul_rn(a, b);
#else
    volatile double rounded = a * b;
    return rounded;
#endif
}

ANYWHERE double angle(double v)
{
    return 3.141592 * (trunc(v) + 5 * (v - trunc(v)) / 3) / 180;
}

#ifdef __CUDA_ARCH__
#define NOT_COPIED __noinline__
#else
#define NOT_COPIED __attribute__((cold))
#endif

// This is too long for the compiler to copy into every caller.
NOT_COPIED ANYWHERE double over_the_earth(const double *a, const double *b)
{
    double q1 = cos(angle(a[1]) - angle(b[1]));
    double q2 = cos(angle(a[0]) - angle(b[0]));
    double q3 = cos(angle(a[0]) + angle(b[0]));
    double cosine = (product(1 + q1, q2) - product(1 - q1, q3)) / 2;
    return floor(product(6378.388, acos(fmax(-1., fmin(cosine, 1.)))) + 1);
}

ANYWHERE double distance(enum metric metric, const double *a, const double *b)
{
    double x = fabs(a[0] - b[0]), y = fabs(a[1] - b[1]), z = fabs(a[2] - b[2]);
    double square = product(x, x) + product(y, y) + product(z, z);
    switch (metric) {
    case EUC: return floor(sqrt(square) + 0.5);
    case CEIL: return ceil(sqrt(square));
    case MAN: return floor(x + y + z + 0.5);
    case MAX: return floor(fmax(x, fmax(y, z)) + 0.5);
    case ATT: return ceil(sqrt(square / 10));
    case GEO: return over_the_earth(a, b);
    default: return (float)sqrt(square);
    }
}
