#include "solve.h"
#include <math.h>
#include <stdlib.h>

enum { TALL = 6, WIDE = 16 }; // points and centres in a tile
typedef float vector __attribute__((vector_size(32), aligned(4)));

static void move(size_t n, size_t k, size_t d, const float *points,
                 const float *centres, const int *labels, float *moved)
{
    double *sums = calloc(k * d, sizeof *sums);
    size_t *counts = calloc(k, sizeof *counts);
    for (size_t i = 0; i < n; i++) {
        counts[labels[i]]++;
        for (size_t t = 0; t < d; t++)
            sums[labels[i] * d + t] += points[i * d + t];
    }
    for (size_t c = 0; c < k; c++)
        for (size_t e = c * d; e < (c + 1) * d; e++)
            moved[e] =
                counts[c] ? (float)(sums[e] / (double)counts[c]) : centres[e];
    free(sums), free(counts);
}

// A panel has half the square of each of WIDE centres, and then their coordinates.
static float *pack(size_t k, size_t d, const float *centres)
{
    size_t padded = (k + WIDE - 1) / WIDE * WIDE;
    float *panels = calloc(padded * (d + 1), sizeof *panels);
    for (size_t c = 0; c < padded; c++) {
        float *own = panels + c / WIDE * WIDE * (d + 1) + c % WIDE;
        own[0] = c < k ? 0 : INFINITY;
        for (size_t t = 0; t < d && c < k; t++) {
            own[0] += centres[c * d + t] * centres[c * d + t] / 2;
            own[(t + 1) * WIDE] = centres[c * d + t];
        }
    }
    return panels;
}

static void score(vector tile[TALL][2], const float *const *x,
                  const vector *panel, size_t d)
{
    vector sums[TALL][2];
    for (int i = 0; i < TALL; i++)
        sums[i][0] = panel[0], sums[i][1] = panel[1];
    for (size_t t = 0; t < d; t++)
        for (int i = 0; i < TALL; i++) {
            sums[i][0] -= x[i][t] * panel[2 * t + 2];
            sums[i][1] -= x[i][t] * panel[2 * t + 3];
        }
    for (int i = 0; i < TALL; i++)
        tile[i][0] = sums[i][0], tile[i][1] = sums[i][1];
}

void solve(size_t n, size_t k, size_t d, const float *points,
           const float *centres, int *labels, float *moved)
{
    float *panels = pack(k, d, centres);
#pragma omp parallel for
    for (size_t i0 = 0; i0 < n; i0 += TALL) {
        const float *x[TALL];
        float least[TALL][WIDE];
        int where[TALL][WIDE] = {{0}};
        for (size_t i = 0; i < TALL; i++) {
            x[i] = points + (i0 + i < n ? i0 + i : i0) * d;
            for (int c = 0; c < WIDE; c++)
                least[i][c] = INFINITY;
        }
        for (size_t c0 = 0; c0 < k; c0 += WIDE) {
            vector tile[TALL][2];
            score(tile, x, (const vector *)(panels + c0 * (d + 1)), d);
            for (int i = 0; i < TALL; i++)
#pragma omp simd
                for (int c = 0; c < WIDE; c++) {
                    float found = ((const float *)tile[i])[c];
                    where[i][c] = found < least[i][c] ? (int)c0 : where[i][c];
                    least[i][c] = found < least[i][c] ? found : least[i][c];
                }
        }
        for (size_t i = 0; i < TALL && i0 + i < n; i++) {
            int best = 0;
            for (int c = 1; c < WIDE; c++)
                best = least[i][c] < least[i][best] ? c : best;
            labels[i0 + i] = where[i][best] + best;
        }
    }
    move(n, k, d, points, centres, labels, moved);
    free(panels);
}
