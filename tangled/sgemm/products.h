// Tangled from chapters/15-sgemm.nw; edit that file.
// Included once for each kind of vector, after its names are defined.
#include "sgemm/blocks.h"
#include <string.h>

typedef float number;
typedef float vector __attribute__((vector_size(LANES * sizeof(float))));
#include "sgemm/tile.h"

TARGET __attribute__((always_inline)) static inline void
put_tile(float *c, size_t p, vector tile[TALL][WIDE], bool add)
{
    FOR_THE_TILE (row, part) {
        loose *to = (loose *)(c + row * p) + part;
        if (add)
            tile[row][part] += *to;
        *to = tile[row][part];
    }
}

TARGET __attribute__((always_inline)) static inline void
put_corner(float *c, size_t p, vector tile[TALL][WIDE], bool add, size_t rows,
           size_t columns)
{
    float sums[TALL * PANEL];
    put_tile(sums, PANEL, tile, false);
    for (size_t r = 0; r < smaller(rows, TALL); r++)
        for (size_t s = 0; s < smaller(columns, PANEL); s++)
            c[r * p + s] = sums[r * PANEL + s] + (add ? c[r * p + s] : 0);
}

TARGET static inline void copy_padded(float *to, const float *from, size_t left)
{
    if (left >= PANEL)
        memcpy(to, from, PANEL * sizeof(float));
    for (size_t e = 0; e < PANEL && left < PANEL; e++)
        to[e] = e < left ? from[e] : 0;
}

TARGET static void in_place(const struct job *job)
{
    size_t m = job->m, n = job->n, p = job->p;
#pragma omp parallel for collapse(2) schedule(dynamic, 16)
    for (size_t i = 0; i < m; i += TALL)
        for (size_t j = 0; j < p; j += PANEL) {
            if (i + TALL > m || j + PANEL > p) {
                multiply_fringe(job, i, TALL, j, PANEL);
                continue;
            }
            vector tile[TALL][WIDE] = {0};
            accumulate(tile, job->a + i * n, n, 1, job->b + j, p, n);
            put_tile(job->c + i * p + j, p, tile, false);
        }
}

TARGET static void one_tile(float *c, size_t p, size_t rows, size_t columns,
                            const float *strip, const float *panel,
                            size_t depth, bool add)
{
    bool whole = rows >= TALL && columns >= PANEL;
    if (whole)
        FOR_THE_TILE (row, part)
            __builtin_prefetch(c + row * p + (size_t)part * LANES, 1);
    vector tile[TALL][WIDE] = {0};
    accumulate(tile, strip, 1, TALL, panel, PANEL, depth);
    if (whole)
        put_tile(c, p, tile, add);
    else
        put_corner(c, p, tile, add, rows, columns);
}

TARGET static void packed(const struct job *job, struct blocks size)
{
    size_t m = job->m, n = job->n, p = job->p;
    size_t width = tiles_in(p, PANEL) * PANEL, most = smaller(size.terms, n);
    float *panels = workspace((width + m + TALL) * most, sizeof(float));
    float *strips = panels + width * most;
    size_t tall = tiles_in(size.rows, TALL) * TALL;
    size_t wide = tiles_in(size.columns, PANEL) * PANEL;
#pragma omp parallel
    for (size_t k0 = 0; k0 < n; k0 += most) {
        size_t depth = smaller(most, n - k0);
        // pack depth terms of B and of A
#pragma omp for schedule(dynamic) nowait
        for (size_t t0 = 0; t0 < depth; t0 += 8)
            for (size_t j = 0; j < p; j += PANEL)
                for (size_t t = t0; t < smaller(t0 + 8, depth); t++)
                    copy_padded(panels + j * depth + t * PANEL,
                                job->b + (k0 + t) * p + j, p - j);
#pragma omp for schedule(dynamic, 4)
        for (size_t i = 0; i < m; i += TALL)
            pack(strips + i * depth, job->a + i * n + k0, smaller(TALL, m - i),
                 n, depth, 1);
#pragma omp for collapse(2) schedule(dynamic)
        for (size_t j0 = 0; j0 < p; j0 += wide)
            for (size_t i0 = 0; i0 < m; i0 += tall) {
                // multiply one block, a strip at a time
                for (size_t i = i0; i < smaller(i0 + tall, m); i += TALL)
                    for (size_t j = j0; j < smaller(j0 + wide, p); j += PANEL)
                        one_tile(job->c + i * p + j, p, m - i, p - j,
                                 strips + i * depth, panels + j * depth, depth,
                                 k0 > 0);
            }
    }
}

const struct products PRODUCTS = {in_place, packed};
