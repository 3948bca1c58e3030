#include "solve.h"
#include <math.h>
#include <stdlib.h>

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

void solve(size_t n, size_t k, size_t d, const float *points,
           const float *centres, int *labels, float *moved)
{
#pragma omp parallel for
    for (size_t i = 0; i < n; i++) {
        float nearest = INFINITY;
        for (size_t c = 0; c < k; c++) {
            float distance = 0;
#pragma omp simd reduction(+ : distance)
            for (size_t t = 0; t < d; t++) {
                float gap = points[i * d + t] - centres[c * d + t];
                distance += gap * gap;
            }
            if (distance < nearest)
                nearest = distance, labels[i] = (int)c;
        }
    }
    move(n, k, d, points, centres, labels, moved);
}
