#include "solve.h"
#include <algorithm>

// A key with its place joined on is unlike any other.
typedef unsigned long long entry;

__global__ void clear(entry *found)
{
    found[threadIdx.x] = threadIdx.x ? 0 : ~0ULL;
}

__global__ void find_next(int n, const uint32_t *keys, entry *last)
{
    entry mine = 0, limit = last[0];
    for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n;
         i += gridDim.x * blockDim.x) {
        entry each = (entry)keys[i] << 32 | i;
        mine = each < limit ? max(mine, each) : mine;
    }
    for (int gap = 16; gap > 0; gap /= 2)
        mine = max(mine, __shfl_xor_sync(~0U, mine, gap));
    if (threadIdx.x % 32 == 0)
        atomicMax(last + 1, mine);
}

__global__ void deliver(const entry *found, uint32_t *largest)
{
    largest[threadIdx.x] = found[threadIdx.x + 1] >> 32;
}

void solve(int n, int k, const uint32_t *keys, uint32_t *largest,
           uint32_t *work)
{
    entry *found = (entry *)work;
    clear<<<1, k + 1>>>(found);
    for (int round = 0; round < k; round++)
        find_next<<<std::min(132, n / 256 + 1), 256>>>(n, keys, found + round);
    deliver<<<1, k>>>(found, largest);
}
