// Tangled from the chapter transpose; edit that.
#include "parperf/core/core.h"
#include "parperf/transpose/pp_transpose.h"

pp_status pp_transpose_cuda(const pp_gpu *, bool pairs, size_t rows,
                            size_t columns, const float *in, size_t ld_in,
                            float *out, size_t ld_out);

static pp_status transpose(const pp_gpu *gpu, bool pairs, size_t rows,
                           size_t columns, const float *in, size_t ld_in,
                           float *out, size_t ld_out)
{
    size_t floats = pairs ? 2 : 1;
    if (rows == 0 || columns == 0)
        return PP_OK;
    if ((rows | columns | ld_in | ld_out) > PTRDIFF_MAX ||
        !pp_is_matrix(in, 4, rows, floats * columns, floats * ld_in) ||
        !pp_is_matrix(out, 4, columns, floats * rows, floats * ld_out) ||
        !PP_APART(1, pp_matrix(out, 4 * floats, columns, rows, ld_out),
                  pp_matrix(in, 4 * floats, rows, columns, ld_in)))
        return PP_BAD_ARGUMENT;
    return PP_WITH_CUDA(
        pp_transpose_cuda(gpu, pairs, rows, columns, in, ld_in, out, ld_out));
}

pp_status pp_transpose(const pp_gpu *gpu, size_t rows, size_t columns,
                       const float *in, size_t ld_in, float *out, size_t ld_out)
{
    return transpose(gpu, false, rows, columns, in, ld_in, out, ld_out);
}

pp_status pp_conjugate_transpose(const pp_gpu *gpu, size_t rows, size_t columns,
                                 const float *in, size_t ld_in, float *out,
                                 size_t ld_out)
{
    return transpose(gpu, true, rows, columns, in, ld_in, out, ld_out);
}
