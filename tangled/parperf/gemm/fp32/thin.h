// Tangled from the chapter any-shape; edit that.
// Included by product_loops.h.

TARGET static void any_tile(const struct product *g, size_t i, size_t j,
                            const float *strip, struct steps in_strip,
                            const float *panel, size_t depth, float beta)
{
    float *c = g->c + i * g->ldc + j;
    bool whole = g->M - i >= TALL && g->N - j >= PANEL;
    if (whole)
        FOR_THE_TILE (row, part)
            __builtin_prefetch(c + (size_t)row * g->ldc + (size_t)part * LANES,
                               1);
    vector tile[TALL][WIDE] = {0};
    accumulate(tile, strip, in_strip.down, in_strip.across, panel, PANEL,
               depth);
    if (whole)
        put_tile(c, g->ldc, tile, g->alpha, beta);
    else
        put_corner(c, g->ldc, tile, g->alpha, beta, g->M - i, g->N - j);
}

TARGET static void alone(const struct product *g, float *panels)
{
    size_t M = g->M, K = g->K, N = g->N, whole = M / TALL * TALL;
    size_t most = smaller(OWN_FLOATS / (tiles_in(N, PANEL) * PANEL), OWN_TERMS);
    struct steps a = steps_of(g->lda, g->transposed_a);
    struct steps b = steps_of(g->ldb, g->transposed_b);
    float last[TALL * OWN_TERMS];
    for (size_t k0 = 0; k0 < K; k0 += most) {
        size_t depth = smaller(most, K - k0);
        const float *of_a = g->a + k0 * a.across, *of_b = g->b + k0 * b.down;
        // pack a block of B, and the last strip of A
        for (size_t t0 = 0; t0 < depth; t0 += 8)
            for (size_t j = 0; j < N; j += PANEL)
                for (size_t t = t0; t < smaller(t0 + 8, depth); t++)
                    copy_padded(panels + j * depth + t * PANEL,
                                of_b + t * b.down + j * b.across, b.across,
                                N - j);
        if (whole < M)
            pack(last, of_a + whole * a.down, M - whole, a.down, depth,
                 a.across);
        for (size_t i = 0; i < M; i += TALL)
            // multiply strip i by every panel
            for (size_t j = 0; j < N; j += PANEL)
                any_tile(g, i, j, i < whole ? of_a + i * a.down : last,
                         i < whole ? a : (struct steps){1, TALL},
                         panels + j * depth, depth, k0 ? 1 : g->beta);
    }
}

TARGET static void by_rows(float *restrict sums, size_t lines, size_t K,
                           const float *matrix, size_t step, const float *x,
                           size_t x_step)
{
    // add eight rows at a time
    size_t k = 0;
    for (; k + 8 <= K; k += 8) {
        float y[8];
        for (size_t u = 0; u < 8; u++)
            y[u] = x[(k + u) * x_step];
        const float *rows = matrix + k * step;
#pragma omp simd
        for (size_t j = 0; j < lines; j++) {
            float fresh = 0;
            UNROLL for (size_t u = 0; u < 8; u++) fresh +=
                y[u] * rows[u * step + j];
            sums[j] += fresh;
        }
    }
    for (; k < K; k++)
        for (size_t j = 0; j < lines; j++)
            sums[j] += x[k * x_step] * matrix[k * step + j];
}

TARGET static void by_dots(float *restrict sums, size_t lines, size_t K,
                           const float *matrix, size_t step, const float *x)
{
    for (size_t j = 0; j < lines; j += 4) {
        const float *line[4];
        for (size_t u = 0; u < 4; u++)
            line[u] = matrix + smaller(j + u, lines - 1) * step;
        float dot[4] = {0};
        size_t k = 0;
        for (vector dots[4] = {0}; k + LANES <= K;) {
            for (; k + LANES <= K; k += LANES)
                UNROLL for (size_t u = 0; u < 4; u++) dots[u] +=
                    *(const loose *)(x + k) * *(const loose *)(line[u] + k);
            UNROLL for (size_t u = 0; u < 4; u++) for (size_t e = 0; e < LANES;
                                                       e++) dot[u] +=
                dots[u][e];
        }
        for (; k < K; k++)
            UNROLL for (size_t u = 0; u < 4; u++) dot[u] += x[k] * line[u][k];
        for (size_t u = 0; u < 4; u++)
            sums[j + u] += dot[u];
    }
}

TARGET static void by_vector(const struct product *g, float *sums)
{
    bool row = g->M == 1; // is the vector a row of A?
    struct steps a = steps_of(g->lda, g->transposed_a);
    struct steps b = steps_of(g->ldb, g->transposed_b);
    const float *x = row ? g->a : g->b, *matrix = row ? g->b : g->a;
    size_t lines = row ? g->N : g->M, x_step = row ? a.across : b.down;
    size_t line_step = row ? b.across : a.down, step = row ? b.down : a.across;
    float *copy = sums + VECTOR_LINES + 16; // of a run of the vector
    memset(sums, 0, (lines + 3) * sizeof *sums);
    if (step != 1)
        by_rows(sums, lines, g->K, matrix, step, x, x_step);
    for (size_t k0 = 0; step == 1 && k0 < g->K; k0 += VECTOR_LINES) {
        size_t K = smaller(VECTOR_LINES, g->K - k0);
        for (size_t k = 0; k < K; k++)
            copy[k] = x[(k0 + k) * x_step];
        by_dots(sums, lines, K, matrix + k0, line_step, copy);
    }
    for (size_t j = 0; j < lines; j++) {
        float *c = g->c + (row ? j : j * g->ldc);
        *c = g->alpha * sums[j] + (g->beta == 0 ? 0 : g->beta * *c);
    }
}
