// Tangled from the chapter conv2d; edit that.
#include "parperf/convolve/convolve.h"
#include "parperf/core/streaming.h"
#include <omp.h>
#include <stdlib.h>
#include <string.h>

enum { WIDE = LANES == 16 ? 8 : 4, RUN = WIDE * LANES };

INLINE const int32_t *window(const struct convolution *v, long i, long j,
                             int32_t *spare)
{
    long w = v->columns, length = RUN + v->k - 1;
    const int32_t *row = v->m + i * v->ld_m;
    if (j >= 0 && j + length <= w)
        return row + j;
    long first = j < 0 ? -j : 0, end = smaller(length, w - j);
    memset(spare, 0, length * sizeof *row);
    memcpy(spare + first, row + (j + first), (end - first) * sizeof *row);
    return spare;
}

INLINE void add_row(vector sum[2][WIDE], const int32_t *x,
                    const int32_t *weights, long k, bool upper, bool lower)
{
    for (long b = 0; b < k; b++)
#pragma GCC unroll 8
        for (long v = 0; v < WIDE; v++) {
            vector inputs = *(const unaligned *)(x + v * LANES + b);
            if (upper)
                sum[0][v] += inputs * weights[b];
            if (lower)
                sum[1][v] += inputs * weights[b - k];
        }
}

static void convolve(const struct convolution *v, long i, long j,
                     int32_t *spare)
{
    const long h = v->rows, w = v->columns, k = v->k, p = k / 2, top = i - p;
    const int32_t *filter = v->filter;
    vector sum[2][WIDE] = {0};
    // ask for the inputs of the next two rows
    for (long y = top + k + 1; y < top + k + 3 && y < h; y++)
        for (long e = j; e < j + RUN && e < w; e += 16)
            __builtin_prefetch(v->m + y * v->ld_m + e, 0, 2); // read, into L2
    if (top >= 0)
        add_row(sum, window(v, top, j - p, spare), filter, k, true, false);
    for (long a = top < 0 ? -top : 1; a < k && top + a < h; a++)
        add_row(sum, window(v, top + a, j - p, spare), filter + a * k, k, true,
                true);
    if (top + k < h)
        add_row(sum, window(v, top + k, j - p, spare), filter + k * k, k, false,
                true);
    bool aligned = (w | v->ld_c | (uintptr_t)v->c / 4) % LANES == 0;
#pragma GCC unroll 16
    // store the sums
    for (long s = 0; s < 2L * WIDE; s++) {
        long row = i + s / WIDE, column = j + s % WIDE * LANES;
        vector result = sum[s / WIDE][s % WIDE];
        if (row >= h || column >= w)
            continue;
        int32_t *to = v->c + row * v->ld_c + column;
        if (aligned)
            stream(to, result);
        else if (column + LANES <= w)
            *(unaligned *)to = result;
        else
            memcpy(to, &result, (w - column) * sizeof *to);
    }
}

static bool inputs_are_safe(const struct convolution *v, long i, uint32_t safe,
                            long *checked)
{
    long top = i - v->k / 2, end = smaller(i + v->k / 2 + 2, v->rows);
    for (*checked = top > *checked ? top : *checked; *checked < end;
         ++*checked) {
        const int32_t *row = v->m + *checked * v->ld_m;
        uint32_t farthest = 0;
        for (long j = 0; j < v->columns; j++)
            farthest = farther(farthest, row[j], safe);
        if (farthest > 2 * safe)
            return false;
    }
    return true;
}

static bool two_rows_exactly(const struct convolution *v, long first)
{
    bool fits = true;
    for (long i = first; i < first + 2 && i < v->rows; i++)
        for (long j = 0; j < v->columns; j++) {
            int32_t sum = exact_sum(v, i, j, v->filter, v->k);
            v->c[i * v->ld_c + j] = sum, fits &= sum != PP_NO_SUM;
        }
    return fits;
}

static pp_status in_registers(const struct convolution *v)
{
    size_t each = 16 * tiles_in(RUN + v->k, 16); // whole lines
    int32_t *spares = aligned_alloc(64, 4 * each * omp_get_max_threads());
    if (!spares)
        return PP_NO_MEMORY;
    uint32_t safe = safe_magnitude(v);
    bool fits = true;
#pragma omp parallel reduction(& : fits)
    {
        int32_t *spare = spares + each * omp_get_thread_num();
        long checked = 0;
#pragma omp for schedule(monotonic : dynamic, 16) nowait
        for (long i = 0; i < v->rows; i += 2)
            if (inputs_are_safe(v, i, safe, &checked))
                for (long j = 0; j < v->columns; j += RUN)
                    convolve(v, i, j, spare);
            else
                fits &= two_rows_exactly(v, i);
        finish_streaming();
    }
    free(spares);
    return fits ? PP_OK : PP_OVERFLOW;
}

static bool is_legal(const struct convolution *v)
{
    return v->k % 2 && pp_is_matrix(v->filter, 4, v->k, v->k, v->k) &&
           pp_is_matrix(v->m, 4, v->rows, v->columns, v->ld_m) &&
           pp_is_matrix(v->c, 4, v->rows, v->columns, v->ld_c) &&
           PP_APART(1, pp_matrix(v->c, 4, v->rows, v->columns, v->ld_c),
                    pp_matrix(v->m, 4, v->rows, v->columns, v->ld_m),
                    pp_array(v->filter, 4, v->k * v->k));
}

pp_status pp_convolve(const pp_gpu *gpu, size_t rows, size_t columns,
                      const int32_t *in, size_t ld_in, size_t k,
                      const int32_t *filter, int32_t *out, size_t ld_out)
{
    struct convolution v = {rows, columns, k, in, filter, out, ld_in, ld_out};
    if (!is_legal(&v))
        return PP_BAD_ARGUMENT;
    if (rows == 0 || columns == 0)
        return PP_OK;
    return PP_WITH_CUDA(pp_convolve_strips(gpu, v, k == 3 ? 2 : 4));
}

pp_status pp_convolve_cpu(size_t rows, size_t columns, const int32_t *in,
                          size_t ld_in, size_t k, const int32_t *filter,
                          int32_t *out, size_t ld_out)
{
    struct convolution v = {rows, columns, k, in, filter, out, ld_in, ld_out};
    if (!is_legal(&v))
        return PP_BAD_ARGUMENT;
    return rows && columns ? in_registers(&v) : PP_OK;
}
