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

// An odd run keeps a warp's lanes in different banks.
enum { THREADS = 256, RUN = 11, TILE = THREADS * RUN };

// A warp tries 32 places at once, so the search takes a fifth of the steps.
__device__ int taken_by_a_warp(int count, const uint32_t *a, int m,
                               const uint32_t *b, int n)
{
    int low = max(0, count - n), high = min(count, m);
    while (low < high) {
        int step = (high - low + 31) / 32,
            i = low + (threadIdx.x % 32 + 1) * step - 1;
        low += step *
               __popc(__ballot_sync(~0U, i < high && a[i] <= b[count - 1 - i]));
        high = min(high, low + step - 1);
    }
    return low;
}

__global__ void by_tiles(int m, int n, const uint32_t *a, const uint32_t *b,
                         uint32_t *merged, int32_t *sources)
{
    __shared__ uint32_t keys[TILE];
    __shared__ int order[TILE], ends[2];
    int first = blockIdx.x * TILE, count = min(TILE, m + n - first),
        t = threadIdx.x;
    if (t < 64) {
        int found = taken_by_a_warp(first + t / 32 * count, a, m, b, n);
        if (t % 32 == 0)
            ends[t / 32] = found;
    }
    __syncthreads();
    int i0 = ends[0], j0 = first - i0, of_a = ends[1] - i0;
    uint32_t held[RUN];
#pragma unroll
    for (int r = 0, e = t; r < RUN; r++, e += THREADS)
        held[r] = e < count ? *(e < of_a ? a + i0 + e : b + j0 + e - of_a) : 0;
#pragma unroll
    for (int r = 0; r < RUN; r++)
        keys[t + r * THREADS] = held[r];
    __syncthreads();
    int mine = min(t * RUN, count);
    int i = taken_from_a(mine, keys, of_a, keys + of_a, count - of_a),
        j = of_a + mine - i;
    for (int e = mine; e < min(mine + RUN, count); e++)
        order[e] = j == count || (i < of_a && keys[i] <= keys[j]) ? i++ : j++;
    __syncthreads();
    for (int e = t; e < count; e += THREADS) {
        merged[first + e] = keys[order[e]];
        sources[first + e] = order[e] + (order[e] < of_a ? i0 : m + j0 - of_a);
    }
}

void solve(int m, int n, const uint32_t *a, const uint32_t *b, uint32_t *merged,
           int32_t *sources, int32_t *)
{
    by_tiles<<<(m + n - 1) / TILE + 1, THREADS>>>(m, n, a, b, merged, sources);
}
