#include "solve.h"

static long inside(long place, size_t length)
{
    return place < 0 ? 0 : place < (long)length ? place : (long)length - 1;
}

void solve(size_t height, size_t width, size_t radius, const uint8_t *in,
           uint8_t *out)
{
    long r = (long)radius, half = (2 * r + 1) * (2 * r + 1) / 2;
#pragma omp parallel for
    for (long y = 0; y < (long)height; y++)
        for (long x = 0; x < (long)width; x++) {
            int counts[256] = {0}, median = 0;
            for (long i = y - r; i <= y + r; i++)
                for (long j = x - r; j <= x + r; j++)
                    counts[in[inside(i, height) * width + inside(j, width)]]++;
            for (long seen = counts[0]; seen <= half; seen += counts[median])
                median++;
            out[y * width + x] = (uint8_t)median;
        }
}
