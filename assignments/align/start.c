#include "solve.h"
#include <stdlib.h>

static int least(int x, int y)
{
    return x < y ? x : y;
}

// One row of the table is kept, and is written over from left to right.
static int distance(size_t m, size_t n, const uint8_t *a, const uint8_t *b)
{
    int *row = malloc((n + 1) * sizeof *row);
    for (size_t j = 0; j <= n; j++)
        row[j] = (int)j;
    for (size_t i = 1; i <= m; i++) {
        int corner = row[0];
        row[0] = (int)i;
        for (size_t j = 1; j <= n; j++) {
            int changed = corner + (a[i - 1] != b[j - 1]);
            corner = row[j];
            row[j] = least(changed, least(row[j], row[j - 1]) + 1);
        }
    }
    int found = row[n];
    free(row);
    return found;
}

void solve(size_t count, size_t m, size_t n, const uint8_t *a, const uint8_t *b,
           int32_t *distances)
{
    for (size_t p = 0; p < count; p++)
        distances[p] = distance(m, n, a + p * m, b + p * n);
}
