// The serial loop, handed from block to block, so that no one thread runs for long.
#include "solve.h"

enum { RUN = 128 };

__global__ void clear(int *work)
{
    work[blockIdx.x * blockDim.x + threadIdx.x] = 0;
}

__global__ void relay(int m, int n, const uint32_t *a, const uint32_t *b,
                      uint32_t *merged, int32_t *sources, int *work)
{
    int turn = atomicAdd(work, 1), posted = turn == 0;
    while (!posted)
        posted = atomicAdd(work + turn, 0);
    int i = posted - 1, j = turn * RUN - i;
    while (i + j < min((turn + 1) * RUN, m + n)) {
        bool from_a = j == n || (i < m && a[i] <= b[j]);
        merged[i + j] = from_a ? a[i] : b[j];
        sources[i + j] = from_a ? i : m + j;
        i += from_a, j += !from_a;
    }
    if (i + j < m + n)
        atomicExch(work + turn + 1, i + 1);
}

void solve(int m, int n, const uint32_t *a, const uint32_t *b, uint32_t *merged,
           int32_t *sources, int32_t *work)
{
    clear<<<256, 256>>>(work);
    relay<<<(m + n - 1) / RUN + 1, 1>>>(m, n, a, b, merged, sources, work);
}
