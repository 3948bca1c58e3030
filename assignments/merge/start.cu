#include "solve.h"

__global__ void in_turn(int m, int n, const uint32_t *a, const uint32_t *b,
                        uint32_t *merged, int32_t *sources)
{
    for (int i = 0, j = 0; i + j < m + n;) {
        bool from_a = j == n || (i < m && a[i] <= b[j]);
        merged[i + j] = from_a ? a[i] : b[j];
        sources[i + j] = from_a ? i : m + j;
        i += from_a, j += !from_a;
    }
}

void solve(int m, int n, const uint32_t *a, const uint32_t *b, uint32_t *merged,
           int32_t *sources, int32_t *)
{
    in_turn<<<1, 1>>>(m, n, a, b, merged, sources);
}
