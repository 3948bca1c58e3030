#include "solve.h"

enum { GROUPS = 256 };

struct state {
    uint32_t least; // at least k keys are as large as this
    int count;
    uint32_t maxima[GROUPS], kept[1];
};

// A group takes every 256th run of 256 keys. If it has none its maximum is zero,
// which rules out nothing.
__global__ void find_maxima(int n, const uint32_t *keys, state *s)
{
    __shared__ uint32_t of_warp[8];
    uint32_t most = 0;
#pragma unroll 8
    for (int i = blockIdx.x * 256 + threadIdx.x; i < n; i += GROUPS * 256)
        most = max(most, keys[i]);
    for (int gap = 16; gap > 0; gap /= 2)
        most = max(most, __shfl_xor_sync(~0U, most, gap));
    if (threadIdx.x % 32 == 0)
        of_warp[threadIdx.x / 32] = most;
    __syncthreads();
    for (uint32_t each : of_warp)
        most = max(most, each);
    if (threadIdx.x == 0)
        s->maxima[blockIdx.x] = most;
}

// A block for each group counts those that are before it.
__global__ void choose_least(int k, state *s)
{
    uint32_t own = s->maxima[blockIdx.x], other = s->maxima[threadIdx.x];
    int place = __syncthreads_count(other > own ||
                                    (other == own && threadIdx.x < blockIdx.x));
    if (place == k - 1 && threadIdx.x == 0)
        s->least = own, s->count = 0;
}

__global__ void keep_larger(int n, const uint32_t *keys, state *s)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n && keys[i] > s->least)
        s->kept[atomicAdd(&s->count, 1)] = keys[i];
}

// A warp counts the keys that are before its own, and stops once there are k.
__global__ void deliver(int k, const state *s, uint32_t *largest)
{
    int count = s->count, lane = threadIdx.x % 32;
    for (int i = blockIdx.x; i < max(count, k); i += gridDim.x) {
        uint32_t key = i < count ? s->kept[i] : s->least;
        int place = i < count ? 0 : i;
        for (int j = lane; j - lane < count && i < count && place < k;
             j += 32) {
            bool before =
                j < count && (s->kept[j] > key || (s->kept[j] == key && j < i));
            place += __popc(__ballot_sync(~0U, before));
        }
        if (place < k && lane == 0)
            largest[place] = key;
    }
}

void solve(int n, int k, const uint32_t *keys, uint32_t *largest,
           uint32_t *work)
{
    state *s = (state *)work;
    find_maxima<<<GROUPS, 256>>>(n, keys, s);
    choose_least<<<GROUPS, GROUPS>>>(k, s);
    keep_larger<<<(n + 1023) / 1024, 1024>>>(n, keys, s);
    deliver<<<256, 32>>>(k, s, largest);
}
