#include "solve.h"
#include <omp.h>
#include <stdlib.h>

static long inside(long place, size_t length)
{
    return place < 0 ? 0 : place < (long)length ? place : (long)length - 1;
}

// A count for each brightness, and then one for each sixteen of them.
enum { COARSE = 256, COUNTS = 272 };

static void count_row(uint16_t (*columns)[COUNTS], const uint8_t *row,
                      size_t width, int by)
{
    for (size_t x = 0; x < width; x++)
        columns[x][row[x]] += by, columns[x][COARSE + row[x] / 16] += by;
}

static uint8_t median_of(const uint16_t *counts, int below)
{
    int coarse = 0;
    for (; below >= counts[COARSE + coarse]; coarse++)
        below -= counts[COARSE + coarse];
    int fine = 16 * coarse;
    for (; below >= counts[fine]; fine++)
        below -= counts[fine];
    return (uint8_t)fine;
}

void solve(size_t height, size_t width, size_t radius, const uint8_t *in,
           uint8_t *out)
{
    long r = (long)radius, half = (2 * r + 1) * (2 * r + 1) / 2;
#pragma omp parallel
    {
        long band = (long)height / omp_get_num_threads() + 1,
             first = band * omp_get_thread_num();
        uint16_t(*columns)[COUNTS] = calloc(width, sizeof *columns);
        for (long i = first - r; i < first + r; i++)
            count_row(columns, in + inside(i, height) * width, width, 1);
        for (long y = first; y < first + band && y < (long)height; y++) {
            uint16_t counts[COUNTS] = {0};
            count_row(columns, in + inside(y + r, height) * width, width, 1);
            for (long j = -r - 1; j < r; j++)
                for (int e = 0; e < COUNTS; e++)
                    counts[e] += columns[inside(j, width)][e];
            for (long x = 0; x < (long)width; x++) {
                const uint16_t *come = columns[inside(x + r, width)];
                const uint16_t *gone = columns[inside(x - r - 1, width)];
                for (int e = 0; e < COUNTS; e++)
                    counts[e] += come[e] - gone[e];
                out[y * width + x] = median_of(counts, (int)half);
            }
            count_row(columns, in + inside(y - r, height) * width, width, -1);
        }
        free(columns);
    }
}
