// Tangled from the chapter transpose; edit that.
// Transposition.
#pragma once
#include "parperf/core/pp.h"

// out[j][i] = in[i][j], where `in` is rows by columns and `out` is columns by
// rows. Every bit is kept, even of a NaN, so the elements may be of any 4-byte
// type. Nothing between the rows of `out` is written. The sizes have no limit
// but memory, and no working space is needed.
PP_API pp_status pp_transpose(const pp_gpu *gpu, size_t rows, size_t columns,
                              const float *in, size_t ld_in, float *out,
                              size_t ld_out);

// The same for complex numbers, which are also conjugated. An element is two
// floats, the real part first, and the leading dimensions count such pairs.
// The real part keeps every bit. The imaginary part is negated exactly, except
// that a NaN may become another NaN. The pointers need be aligned only as
// floats, but it is faster if both are multiples of 8.
PP_API pp_status pp_conjugate_transpose(const pp_gpu *gpu, size_t rows,
                                        size_t columns, const float *in,
                                        size_t ld_in, float *out,
                                        size_t ld_out);
