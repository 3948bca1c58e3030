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
    for (long y = 0; y < (long)height; y++) {
        int counts[256] = {0};
        for (long x = -2 * r; x < (long)width; x++) {
            long gone = inside(x - r - 1, width), come = inside(x + r, width);
            for (long i = y - r; i <= y + r; i++) {
                const uint8_t *row = in + inside(i, height) * width;
                counts[row[come]]++;
                counts[row[gone]] -= x > 0;
            }
            if (x < 0)
                continue;
            int median = 0;
            for (long seen = counts[0]; seen <= half; seen += counts[median])
                median++;
            out[y * width + x] = (uint8_t)median;
        }
    }
}
