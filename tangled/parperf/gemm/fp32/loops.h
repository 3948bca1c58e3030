// Tangled from the chapter sgemm; edit that.
// Included once for each kind of vector, after its names are defined.
#include <string.h>

typedef float number;
typedef float vector __attribute__((vector_size(LANES * sizeof(float))));
#include "parperf/gemm/fp32/tile.h"

TARGET __attribute__((always_inline)) static inline void
put_tile(float *c, size_t ldc, vector tile[TALL][WIDE], float alpha, float beta)
{
    FOR_THE_TILE (row, part) {
        loose *to = (loose *)(c + row * ldc) + part;
        vector scaled = alpha * tile[row][part];
        *to = beta == 0 ? scaled : scaled + beta * *to;
    }
}

TARGET __attribute__((always_inline)) static inline void
put_corner(float *c, size_t ldc, vector tile[TALL][WIDE], float alpha,
           float beta, size_t rows, size_t columns)
{
    float sums[TALL * PANEL];
    put_tile(sums, PANEL, tile, alpha, 0);
    for (size_t r = 0; r < smaller(rows, TALL); r++, c += ldc)
        for (size_t s = 0; s < smaller(columns, PANEL); s++)
            c[s] = sums[r * PANEL + s] + (beta == 0 ? 0 : beta * c[s]);
}

TARGET static inline void copy_padded(float *to, const float *from, size_t step,
                                      size_t left)
{
    if (left >= PANEL && step == 1)
        memcpy(to, from, PANEL * sizeof(float));
    else
        for (size_t e = 0; e < PANEL; e++)
            to[e] = e < left ? from[e * step] : 0;
}

static void multiply_fringe(const struct product *g, size_t i0, size_t j0)
{
    size_t K = g->K, N = g->N, end = smaller(j0 + PANEL, N);
    for (size_t i = i0; i < smaller(i0 + TALL, g->M); i++) {
        float *restrict c = g->c + i * N;
        memset(c + j0, 0, (end - j0) * sizeof *c);
        for (size_t k = 0; k < K; k++)
            for (size_t j = j0; j < end; j++)
                c[j] += g->a[i * K + k] * g->b[k * N + j];
    }
}

TARGET static void in_place(const struct product *g)
{
    size_t M = g->M, K = g->K, N = g->N;
#pragma omp parallel for collapse(2) schedule(dynamic, 16)
    for (size_t i = 0; i < M; i += TALL)
        for (size_t j = 0; j < N; j += PANEL) {
            if (i + TALL > M || j + PANEL > N) {
                multiply_fringe(g, i, j);
                continue;
            }
            vector tile[TALL][WIDE] = {0};
            accumulate(tile, g->a + i * K, K, 1, g->b + j, N, K);
            put_tile(g->c + i * N + j, N, tile, 1, 0);
        }
}

// c = alpha (strip times panel) + beta c, as far as `rows` and `columns` go.
TARGET static void one_tile(float *c, size_t ldc, size_t rows, size_t columns,
                            const float *strip, const float *panel,
                            size_t depth, float alpha, float beta)
{
    bool whole = rows >= TALL && columns >= PANEL;
    if (whole)
        FOR_THE_TILE (row, part)
            __builtin_prefetch(c + row * ldc + (size_t)part * LANES, 1);
    vector tile[TALL][WIDE] = {0};
    accumulate(tile, strip, 1, TALL, panel, PANEL, depth);
    if (whole)
        put_tile(c, ldc, tile, alpha, beta);
    else
        put_corner(c, ldc, tile, alpha, beta, rows, columns);
}

TARGET static void packed(const struct product *g, struct blocks size,
                          float *panels)
{
    size_t M = g->M, K = g->K, N = g->N, most = smaller(size.terms, K);
    struct steps a = steps_of(g->lda, g->transposed_a);
    struct steps b = steps_of(g->ldb, g->transposed_b);
    float *strips = panels + tiles_in(N, PANEL) * PANEL * most;
    size_t tall = tiles_in(size.rows, TALL) * TALL;
    size_t wide = tiles_in(size.columns, PANEL) * PANEL;
#pragma omp parallel
    for (size_t k0 = 0; k0 < K; k0 += most) {
        size_t depth = smaller(most, K - k0);
        float beta = k0 ? 1 : g->beta;
        // pack depth terms of B and of A
#pragma omp for schedule(dynamic) nowait
        for (size_t t0 = 0; t0 < depth; t0 += 8)
            for (size_t j = 0; j < N; j += PANEL)
                for (size_t t = t0; t < smaller(t0 + 8, depth); t++)
                    copy_padded(panels + j * depth + t * PANEL,
                                g->b + (k0 + t) * b.down + j * b.across,
                                b.across, N - j);
#pragma omp for schedule(dynamic, 4)
        for (size_t i = 0; i < M; i += TALL)
            pack(strips + i * depth, g->a + i * a.down + k0 * a.across,
                 smaller(TALL, M - i), a.down, depth, a.across);
#pragma omp for collapse(2) schedule(dynamic)
        for (size_t j0 = 0; j0 < N; j0 += wide)
            for (size_t i0 = 0; i0 < M; i0 += tall) {
                // multiply one block, a strip at a time
                for (size_t i = i0; i < smaller(i0 + tall, M); i += TALL)
                    for (size_t j = j0; j < smaller(j0 + wide, N); j += PANEL)
                        one_tile(g->c + i * g->ldc + j, g->ldc, M - i, N - j,
                                 strips + i * depth, panels + j * depth, depth,
                                 g->alpha, beta);
            }
    }
}

#include "parperf/gemm/fp32/thin.h"

const struct products PRODUCTS = {in_place, packed, alone, by_vector};
