// Tangled from chapters/12-conv2d.nw; edit that file.
#include "conv2d/job.h"
#include "conv2d/vectors.h"
#include <stdlib.h>
#include <string.h>

enum { WIDE = LANES == 16 ? 8 : 4, RUN = WIDE * LANES };

INLINE const int32_t *window(const struct job *job, long i, long j,
                             int32_t *spare)
{
    long w = job->w, length = RUN + job->k - 1;
    const int32_t *row = job->m + i * w;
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

static void convolve(const struct job *job, long i, long j, int32_t *spare)
{
    const long w = job->w, k = job->k, p = k / 2, top = i - p;
    const int32_t *filter = job->filter;
    vector sum[2][WIDE] = {0};
    // ask for the inputs of the next two rows
    for (long y = top + k + 1; y < top + k + 3 && y < w; y++)
        for (long e = j; e < j + RUN && e < w; e += 16)
            __builtin_prefetch(job->m + y * w + e, 0, 2); // to be read, into L2
    if (top >= 0)
        add_row(sum, window(job, top, j - p, spare), filter, k, true, false);
    for (long a = top < 0 ? -top : 1; a < k && top + a < w; a++)
        add_row(sum, window(job, top + a, j - p, spare), filter + a * k, k,
                true, true);
    if (top + k < w)
        add_row(sum, window(job, top + k, j - p, spare), filter + k * k, k,
                false, true);
#pragma GCC unroll 16
    // store the sums
    for (long s = 0; s < 2L * WIDE; s++) {
        long row = i + s / WIDE, column = j + s % WIDE * LANES;
        vector result = sum[s / WIDE][s % WIDE];
        if (row >= w || column >= w)
            continue;
        int32_t *to = job->c + row * w + column;
        if (w % LANES == 0)
            stream(to, result);
        else if (column + LANES <= w)
            *(unaligned *)to = result;
        else
            memcpy(to, &result, (w - column) * sizeof *to);
    }
}

void cpu_registers(struct job *job)
{
#pragma omp parallel
    {
        int32_t *spare = allocate(RUN + job->k, sizeof *spare);
#pragma omp for schedule(dynamic, 16) nowait
        for (size_t i = 0; i < job->w; i += 2)
            for (size_t j = 0; j < job->w; j += RUN)
                convolve(job, i, j, spare);
        finish_streaming();
        free(spare);
    }
}
