// Tangled from the chapter any-shape; edit that.
// A product as tasks, each of which one thread does alone.
#include "parperf/gemm/fp32/product.h"
#include <omp.h>
#include <stdlib.h>

enum { TASKS = 32, PARTIAL_FLOATS = 2 << 20 };

struct cutting { // the size of a task
    size_t rows, columns, terms;
};

// The length of equal parts, in whole units, that are no longer than `most`.
static size_t evenly(size_t length, size_t most, size_t unit)
{
    return tiles_in(tiles_in(length, tiles_in(length, most)), unit) * unit;
}

static struct cutting cut(const struct product *g, size_t threads)
{
    size_t M = g->M, K = g->K, N = g->N, widest = M <= 32 ? 1024 : 256;
    struct cutting c = {evenly(M, 264, 12), evenly(N, widest, 64), K};
    if (M == 1)
        c.columns = g->transposed_b ? 128 : VECTOR_LINES;
    if (N == 1)
        c.rows = g->transposed_a ? VECTOR_LINES : 128;
    size_t across = tiles_in(N, c.columns);
    size_t pieces = tiles_in(TASKS, tiles_in(M, c.rows) * across);
    pieces = smaller(pieces, smaller(K / 128, PARTIAL_FLOATS / (M * N)));
    if (pieces > 1)
        c.terms = tiles_in(tiles_in(K, pieces), 16) * 16;
    size_t others = across * tiles_in(K, c.terms);
    while (c.rows > 48 && tiles_in(M, c.rows) * others < threads)
        c.rows = tiles_in(c.rows, 24) * 12; // this changes no sum
    return c;
}

static struct product task(const struct product *g, struct cutting c, size_t t,
                           float *partial)
{
    struct steps a = steps_of(g->lda, g->transposed_a);
    struct steps b = steps_of(g->ldb, g->transposed_b);
    size_t across = tiles_in(g->N, c.columns), down = tiles_in(g->M, c.rows);
    size_t j = t % across * c.columns, i = t / across % down * c.rows;
    size_t piece = t / across / down, k = piece * c.terms;
    struct product part = *g;
    if (partial) {
        part.c = partial + piece * g->M * g->N;
        part.ldc = g->N, part.alpha = 1, part.beta = 0;
    }
    part.M = smaller(c.rows, g->M - i), part.N = smaller(c.columns, g->N - j);
    part.K = smaller(c.terms, g->K - k);
    part.a += i * a.down + k * a.across, part.b += k * b.down + j * b.across;
    part.c += i * part.ldc + j;
    return part;
}

enum { RUN = 256 }; // columns

static void add_pieces(const struct product *g, const float *partial,
                       size_t pieces, size_t i, size_t j)
{
    size_t count = smaller(RUN, g->N - j);
    float sums[RUN] = {0}, *c = g->c + i * g->ldc + j;
    for (size_t piece = 0; piece < pieces; piece++)
        for (size_t e = 0; e < count; e++)
            sums[e] += partial[(piece * g->M + i) * g->N + j + e];
    for (size_t e = 0; e < count; e++)
        c[e] = g->alpha * sums[e] + (g->beta == 0 ? 0 : g->beta * c[e]);
}

pp_status pp_multiply_apart(const struct product *g, enum pp_vectors kind)
{
    size_t M = g->M, N = g->N;
    bool small = (double)M * g->K * (double)N < 1e5;
    int threads = small ? 1 : omp_get_max_threads();
    struct cutting c = cut(g, threads);
    size_t pieces = tiles_in(g->K, c.terms);
    size_t tasks = tiles_in(M, c.rows) * tiles_in(N, c.columns) * pieces;
    size_t own = (size_t)threads * OWN_FLOATS;
    char *space = malloc(4 * (own + (pieces > 1 ? pieces * M * N : 0)) + 64);
    if (!space)
        return PP_NO_MEMORY;
    float *buffers = (float *)(space + -(uintptr_t)space % 64);
    float *partial = pieces > 1 ? buffers + own : NULL;
    const struct products *products = pp_products(kind);
#pragma omp parallel num_threads(threads)
    {
        float *mine = buffers + (size_t)omp_get_thread_num() * OWN_FLOATS;
#pragma omp for schedule(dynamic)
        for (size_t t = 0; t < tasks; t++) {
            struct product part = task(g, c, t, partial);
            (M == 1 || N == 1 ? products->by_vector : products->alone)(&part,
                                                                       mine);
        }
        if (partial)
#pragma omp for collapse(2) nowait
            for (size_t i = 0; i < M; i++)
                for (size_t j = 0; j < N; j += RUN)
                    add_pieces(g, partial, pieces, i, j);
    }
    free(space);
    return PP_OK;
}
