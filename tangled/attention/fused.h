// Tangled from the chapter attention; edit that.
// The fused rung, in the names that vectorised.h uses.

typedef double number;
#include "parperf/gemm/fp32/tile.h"

typedef union {
    vector v[WIDE];
    double query[PANEL];
} line;

struct block {
    size_t keys;
    double *k, *v; // packed
    line *scores;
    const char *ahead[2]; // the next block's keys and values, as they lie
    size_t left[2];       // bytes of them that have not been asked for
};

static inline void look_ahead(struct block *b, int which)
{
    size_t bytes = smaller(b->left[which], 1024);
    for (size_t at = 0; at < bytes; at += 64)
        __builtin_prefetch(b->ahead[which] + at, 0, 2);
    b->ahead[which] += bytes, b->left[which] -= bytes;
}

TARGET static inline void multiply(line *out, const line *old_scale,
                                   const double *numbers, const line *in,
                                   size_t depth)
{
    vector tile[TALL][WIDE];
    FOR_THE_TILE (row, part)
        tile[row][part] =
            old_scale ? out[row].v[part] * old_scale->v[part] : (vector){0};
    accumulate(tile, numbers, 1, TALL, (const double *)in, PANEL, depth);
    FOR_THE_TILE (row, part)
        out[row].v[part] = tile[row][part];
}

TARGET static line reweigh(line *s, size_t keys, line *running_max, line *sum)
{
    // raise the maxima, find the rescale, and weigh the scores
    line new_max = *running_max, rescale, new_sum;
    for (size_t j = 0; j < keys; j++)
        for (int w = 0; w < WIDE; w++)
            new_max.v[w] = larger(new_max.v[w], s[j].v[w]);
    for (int w = 0; w < WIDE; w++) {
        rescale.v[w] = power_of_two(running_max->v[w] - new_max.v[w]);
        new_sum.v[w] = sum->v[w] * rescale.v[w];
    }
    for (size_t j = 0; j < keys; j++)
        for (int w = 0; w < WIDE; w++)
            new_sum.v[w] += s[j].v[w] = power_of_two(s[j].v[w] - new_max.v[w]);
    *running_max = new_max, *sum = new_sum;
    return rescale;
}

TARGET static void advance(line *panel, struct block *b, size_t dk, size_t dv)
{
    line *running_max = panel, *sum = running_max + 1, *q = sum + 1,
         *r = q + dk;
    for (size_t j = 0; j < b->keys; j += TALL) {
        look_ahead(b, 0);
        multiply(b->scores + j, NULL, b->k + j * dk, q, dk);
    }
    line rescale = reweigh(b->scores, b->keys, running_max, sum);
    for (size_t d = 0; d < dv; d += TALL) {
        look_ahead(b, 1);
        multiply(r + d, &rescale, b->v + d * b->keys, b->scores, b->keys);
    }
}

TARGET static void fused(const struct attention *a, size_t group, size_t keys,
                         int threads)
{
    // make a workspace for each thread, with panels of height lines
    size_t dk = a->dk, dv = a->dv, dv_room = tiles_in(dv, TALL) * TALL;
    size_t key_room = tiles_in(smaller(keys, a->n), TALL) * TALL;
    size_t height = 2 + dk + dv_room;
    size_t lines = key_room + tiles_in(smaller(group, a->m), PANEL) * height;
    size_t each = lines + tiles_in(key_room * (dk + dv_room), PANEL);
    line *memory = workspace(threads * each, sizeof(line));
    double scale = base_two_scale(dk);
#pragma omp parallel for num_threads(threads) schedule(dynamic)
    for (size_t i0 = 0; i0 < a->m; i0 += group) {
        // find this thread's panels, and its block b
        struct block b = {.scores = memory + omp_get_thread_num() * each};
        b.k = (double *)(b.scores + lines), b.v = b.k + key_room * dk;
        line *panels = b.scores + key_room;
        size_t rows = smaller(group, a->m - i0), count = tiles_in(rows, PANEL);
        // start the group's panels
        memset(panels, 0, count * height * sizeof(line));
        for (size_t i = 0; i < rows; i++) {
            line *running_max = panels + i / PANEL * height,
                 *q = running_max + 2;
            running_max->query[i % PANEL] = -INFINITY;
            for (size_t t = 0; t < dk; t++)
                q[t].query[i % PANEL] = a->q[(i0 + i) * dk + t] * scale;
        }
        for (size_t j0 = 0; j0 < a->n; j0 += keys) {
            b.keys = smaller(keys, a->n - j0);
            pack(b.k, a->k + j0 * dk, b.keys, dk, dk, 1);
            pack(b.v, a->v + j0 * dv, dv, 1, b.keys, dv);
            // aim b at the next block
            size_t j1 = j0 + b.keys,
                   more = smaller(keys, a->n - j1) * sizeof(double);
            b.ahead[0] = (const char *)(a->k + j1 * dk), b.left[0] = more * dk;
            b.ahead[1] = (const char *)(a->v + j1 * dv), b.left[1] = more * dv;
            for (size_t p = 0; p < count; p++)
                advance(panels + p * height, &b, dk, dv);
        }
        // divide the group's results by their sums
        for (size_t i = 0; i < rows; i++) {
            const line *sum = panels + i / PANEL * height + 1,
                       *r = sum + 1 + dk;
            double share = 1 / sum->query[i % PANEL];
            for (size_t d = 0; d < dv; d++)
                a->r[(i0 + i) * dv + d] = r[d].query[i % PANEL] * share;
        }
    }
}
