// Tangled from the chapter stencil; edit that.
// Steps of the five-point stencil.
#pragma once
#include "parperf/core/pp.h"

// Does so many steps of c = (1 - 4 rate) c + rate (north + south + west + east)
// on every cell but those of the border, which keep their values. `in` is left
// as it was. With rate = 1/4 these are Jacobi's iterations for Laplace's
// equation. For a rate from 0 to 1/4, each step adds to the error at most
// 5 * 2^-24 of the largest magnitude. Neither side may exceed 2^30.
PP_API pp_status pp_heat(const pp_gpu *gpu, size_t rows, size_t columns,
                         size_t steps, float rate, const float *in,
                         size_t ld_in, float *out, size_t ld_out);
PP_API size_t pp_heat_work(size_t rows, size_t columns);

// The same on OpenMP's threads. `spare` has room for rows * columns floats; if
// it is NULL, they are allocated when they are needed.
PP_API pp_status pp_heat_cpu(size_t rows, size_t columns, size_t steps,
                             float rate, const float *in, size_t ld_in,
                             float *out, size_t ld_out, float *spare);
