#include "solve.h"

// A key with its place joined on is unlike any other.
typedef unsigned long long entry;

__global__ void one_by_one(int n, int k, const uint32_t *keys,
                           uint32_t *largest)
{
    __shared__ entry best;
    entry last = ~0ULL;
    for (int round = 0; round < k; round++) {
        entry mine = 0;
        for (int i = threadIdx.x; i < n; i += blockDim.x) {
            entry each = (entry)keys[i] << 32 | i;
            if (each < last && each > mine)
                mine = each;
        }
        if (threadIdx.x == 0)
            best = 0;
        __syncthreads();
        atomicMax(&best, mine);
        __syncthreads();
        last = best;
        if (threadIdx.x == 0)
            largest[round] = last >> 32;
        __syncthreads();
    }
}

void solve(int n, int k, const uint32_t *keys, uint32_t *largest, uint32_t *)
{
    one_by_one<<<1, 256>>>(n, k, keys, largest);
}
