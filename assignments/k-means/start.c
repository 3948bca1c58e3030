#include "solve.h"
#include <math.h>
#include <stdlib.h>

void solve(size_t n, size_t k, size_t d, const float *points,
           const float *centres, int *labels, float *moved)
{
    double *sums = calloc(k * d, sizeof *sums);
    size_t *counts = calloc(k, sizeof *counts);
    for (size_t i = 0; i < n; i++) {
        float nearest = INFINITY;
        size_t label = 0;
        for (size_t c = 0; c < k; c++) {
            float distance = 0;
            for (size_t t = 0; t < d; t++) {
                float gap = points[i * d + t] - centres[c * d + t];
                distance += gap * gap;
            }
            if (distance < nearest)
                nearest = distance, label = c;
        }
        labels[i] = (int)label;
        counts[label]++;
        for (size_t t = 0; t < d; t++)
            sums[label * d + t] += points[i * d + t];
    }
    for (size_t c = 0; c < k; c++)
        for (size_t e = c * d; e < (c + 1) * d; e++)
            moved[e] =
                counts[c] ? (float)(sums[e] / (double)counts[c]) : centres[e];
    free(sums), free(counts);
}
