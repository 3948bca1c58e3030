#include "solve.h"

// How many of the first `count` keys of the result come from a.
__device__ int taken_from_a(int count, const uint32_t *a, int m,
                            const uint32_t *b, int n)
{
    int low = max(0, count - n), high = min(count, m);
    while (low < high) {
        int i = (low + high) / 2;
        if (a[i] <= b[count - 1 - i])
            low = i + 1;
        else
            high = i;
    }
    return low;
}

enum { RUN = 1 }; // keys for each thread

__global__ void by_runs(int m, int n, const uint32_t *a, const uint32_t *b,
                        uint32_t *merged, int32_t *sources)
{
    int first = (blockIdx.x * blockDim.x + threadIdx.x) * RUN;
    if (first >= m + n)
        return;
    int i = taken_from_a(first, a, m, b, n), j = first - i;
    while (i + j < min(first + RUN, m + n)) {
        bool from_a = j == n || (i < m && a[i] <= b[j]);
        merged[i + j] = from_a ? a[i] : b[j];
        sources[i + j] = from_a ? i : m + j;
        i += from_a, j += !from_a;
    }
}

void solve(int m, int n, const uint32_t *a, const uint32_t *b, uint32_t *merged,
           int32_t *sources, int32_t *)
{
    by_runs<<<(m + n - 1) / (256 * RUN) + 1, 256>>>(m, n, a, b, merged,
                                                    sources);
}
