// Tangled from the chapter conv2d; edit that.
// The convolution of a matrix of integers with a square filter.
#pragma once
#include "parperf/core/pp.h"

// out[i][j] = the sum of in[i + a - k/2][j + b - k/2] filter[a][b], with zeros
// beyond the edges of `in`. Both matrices are rows by columns. The filter is k
// by k, with k odd and no gaps between its rows, and it is not turned round.
//
// A sum is exact if its magnitude is below 2^31, and PP_NO_SUM is stored for
// any other. A filter over 31 wide is taken in square pieces, and the sum so
// far must fit after each. It is much faster if the largest magnitude in `in`,
// times the sum of the filter's magnitudes, is below 2^31.
//
// The filter is in the host's memory, and has been read when the call returns.
// No working space is needed. Sides of 3 to 9 are the fastest.
#define PP_NO_SUM INT32_MIN
PP_API pp_status pp_convolve(const pp_gpu *gpu, size_t rows, size_t columns,
                             const int32_t *in, size_t ld_in, size_t k,
                             const int32_t *filter, int32_t *out,
                             size_t ld_out);

// The same on OpenMP's threads, with any filter in one piece. If it stores
// PP_NO_SUM anywhere, it returns PP_OVERFLOW.
PP_API pp_status pp_convolve_cpu(size_t rows, size_t columns, const int32_t *in,
                                 size_t ld_in, size_t k, const int32_t *filter,
                                 int32_t *out, size_t ld_out);
