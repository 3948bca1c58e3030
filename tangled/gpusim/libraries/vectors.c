// Tangled from the chapter sim-libraries; edit that.
#include "gpusim/libraries/jobs.h"
#include <math.h>

enum operation { AXPY, SCALE, COPY, DOT, NORM, ABSOLUTE_SUM, LARGEST };

static void compute(const struct job *job)
{
    const struct dense *m = job->operands;
    double *s = m[0].values, *x = m[1].values, *y = m[2].values, most = -1;
    for (size_t i = 0; i < m[1].columns; i++)
        switch ((enum operation)job->choices[0]) {
        case AXPY: y[i] += *s * x[i]; break;
        case SCALE: x[i] *= *s; break;
        case COPY: y[i] = x[i]; break;
        case DOT: *s += x[i] * y[i]; break;
        case NORM: *s = hypot(*s, x[i]); break;
        case ABSOLUTE_SUM: *s += fabs(x[i]); break;
        case LARGEST:
            if (fabs(x[i]) > most)
                most = fabs(x[i]), *s = (double)i + 1; // as Fortran counts
        }
}

static int on_vectors(const struct blas *h, enum operation op,
                      cudaDataType type, int n, const void *scalar,
                      const void *x, int x_step, const void *y, int y_step)
{
    if (x_step < 1 || y_step < 1)
        refuse(text("%s with a stride below 1", caller()));
    if (!h ||
        (n > 0 && (!x || (!y && (op == AXPY || op == COPY || op == DOT)))))
        return misuse(CUDA_ERROR_INVALID_VALUE, NULL,
                      "%s is given a null pointer", caller()),
               BLAS_INVALID;
    size_t length = MAX(n, 0);
    struct job job = {
        compute,
        {{scalar, op == LARGEST ? CUDA_R_32I : type,
          (op >= DOT ? WRITTEN : READ) | (h->pointer_mode ? 0 : MAY_BE_HOST), 1,
          1},
         {x, type, op == SCALE ? READ | WRITTEN : READ, 1, length, x_step},
         {y, type,
          op == DOT    ? READ
          : op == COPY ? WRITTEN
                       : READ | WRITTEN,
          1, length, y_step}},
        {op}};
    return run_job(h->stream, &job) ? BLAS_FAILED : 0;
}

// clang-format off
#define X const void *x, int a
#define Y const void *y, int b
#define IS(name, op, type, s, y, b, ...)                                 \
    EXPORTED int cublas##name##_v2(struct blas *h, int n, __VA_ARGS__)   \
    { CALL; return on_vectors(h, op, CUDA_R_##type, n, s, x, a, y, b); }
#define ALL(L, l, type)                                                  \
    IS(L##axpy, AXPY, type, s, y, b, const void *s, X, Y)                \
    IS(L##scal, SCALE, type, s, NULL, 1, const void *s, X)               \
    IS(L##copy, COPY, type, NULL, y, b, X, Y)                            \
    IS(L##dot, DOT, type, s, y, b, X, Y, void *s)                        \
    IS(L##nrm2, NORM, type, s, NULL, 1, X, void *s)                      \
    IS(L##asum, ABSOLUTE_SUM, type, s, NULL, 1, X, void *s)              \
    IS(I##l##amax, LARGEST, type, s, NULL, 1, X, void *s)
ALL(S, s, 32F) ALL(D, d, 64F)
    // clang-format on
