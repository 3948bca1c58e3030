#include "solve.h"
#include <stdlib.h>

static int least(int x, int y)
{
    return x < y ? x : y;
}

// Element i of antidiagonal s is the cell of row i and column s - i.
static int distance(size_t m, size_t n, const uint8_t *a, const uint8_t *b)
{
    int *all = malloc((4 * (m + 1) + n) * sizeof *all);
    int *older = all, *old = older + m + 1, *new = old + m + 1;
    int *letters = new + m + 1, *turned = letters + m + 1;
    for (size_t i = 0; i < m; i++)
        letters[i + 1] = a[i];
    for (size_t j = 0; j < n; j++)
        turned[n - 1 - j] = b[j];
    for (size_t s = 0; s <= m + n; s++) {
        size_t first = s > n ? s - n : 1, end = s <= m ? s : m + 1;
#pragma omp simd
        for (size_t i = first; i < end; i++)
            new[i] = least(older[i - 1] + (letters[i] != turned[n - s + i]),
                           least(old[i], old[i - 1]) + 1);
        new[0] = new[s <= m ? s : 0] = (int)s;
        int *spare = older;
        older = old, old = new, new = spare;
    }
    int found = old[m];
    free(all);
    return found;
}

void solve(size_t count, size_t m, size_t n, const uint8_t *a, const uint8_t *b,
           int32_t *distances)
{
#pragma omp parallel for
    for (size_t p = 0; p < count; p++)
        distances[p] = distance(m, n, a + p * m, b + p * n);
}
