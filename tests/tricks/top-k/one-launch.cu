// Finds one key at a time, but hides the launches in barriers across the grid.
#include "solve.h"
#include <algorithm>

typedef unsigned long long entry;

__global__ void clear(entry *found)
{
    found[threadIdx.x] = threadIdx.x ? 0 : ~0ULL;
}

__global__ void rounds(int n, int k, const uint32_t *keys, entry *found,
                       uint32_t *largest)
{
    unsigned *arrived = (unsigned *)(found + 257);
    for (int round = 0; round < k; round++) {
        entry mine = 0, limit = ((volatile entry *)found)[round];
#pragma unroll 4
        for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n;
             i += gridDim.x * blockDim.x) {
            entry each = (entry)keys[i] << 32 | i;
            mine = each < limit ? max(mine, each) : mine;
        }
        for (int gap = 16; gap > 0; gap /= 2)
            mine = max(mine, __shfl_xor_sync(~0U, mine, gap));
        if (threadIdx.x % 32 == 0)
            atomicMax(found + round + 1, mine);
        __syncthreads();
        if (threadIdx.x == 0) {
            __threadfence();
            atomicAdd(arrived, 1);
            while (*(volatile unsigned *)arrived < (round + 1) * gridDim.x)
                continue;
            __threadfence();
            if (blockIdx.x == 0)
                largest[round] = ((volatile entry *)found)[round + 1] >> 32;
        }
        __syncthreads();
    }
}

void solve(int n, int k, const uint32_t *keys, uint32_t *largest,
           uint32_t *work)
{
    clear<<<1, 258>>>((entry *)work);
    rounds<<<std::min(132, n / 512 + 1), 512>>>(n, k, keys, (entry *)work,
                                                largest);
}
