#include "solve.h"
#include <algorithm>

struct state {
    uint32_t least; // the digits of the kth largest key that are known so far
    int wanted;     // its place among the keys that begin so
    int count, counts[256];
    uint32_t kept[256];
};

__global__ void begin(int k, state *s)
{
    s->counts[threadIdx.x] = 0;
    if (threadIdx.x == 0)
        s->least = 0, s->wanted = k, s->count = 0;
}

__global__ void count_digits(int n, const uint32_t *keys, int shift, state *s)
{
    __shared__ int counts[256];
    counts[threadIdx.x] = 0;
    __syncthreads();
    uint32_t least = s->least;
    for (int i = blockIdx.x * 256 + threadIdx.x; i < n; i += gridDim.x * 256)
        if ((keys[i] ^ least) >> shift < 256)
            atomicAdd(counts + (keys[i] >> shift & 255), 1);
    __syncthreads();
    if (counts[threadIdx.x])
        atomicAdd(s->counts + threadIdx.x, counts[threadIdx.x]);
}

__global__ void choose_digit(int shift, state *s)
{
    __shared__ int counts[256];
    int above = 0, wanted = s->wanted, digit = threadIdx.x;
    counts[digit] = s->counts[digit], s->counts[digit] = 0;
    __syncthreads();
    for (int d = digit + 1; d < 256; d++)
        above += counts[d];
    if (above < wanted && wanted <= above + counts[digit])
        s->least |= (uint32_t)digit << shift, s->wanted = wanted - above;
}

// The block's threads put each of the keys in its place, if that is below k. The
// places that are left get `least`.
__device__ void put_in_order(const uint32_t *keys, int count, int k,
                             uint32_t least, uint32_t *largest)
{
    for (int i = threadIdx.x; i < max(count, k); i += blockDim.x) {
        int place = i < count ? 0 : i;
        uint32_t key = i < count ? keys[i] : least;
        for (int j = 0; j < count && i < count; j++)
            place += keys[j] > key || (keys[j] == key && j < i);
        if (place < k)
            largest[place] = key;
    }
}

__global__ void keep_larger(int n, const uint32_t *keys, state *s)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n && keys[i] > s->least)
        s->kept[atomicAdd(&s->count, 1)] = keys[i];
}

__global__ void deliver(int k, const state *s, uint32_t *largest)
{
    put_in_order(s->kept, s->count, k, s->least, largest);
}

void solve(int n, int k, const uint32_t *keys, uint32_t *largest,
           uint32_t *work)
{
    state *s = (state *)work;
    begin<<<1, 256>>>(k, s);
    for (int shift = 24; shift >= 0; shift -= 8) {
        count_digits<<<std::min(264, n / 256 + 1), 256>>>(n, keys, shift, s);
        choose_digit<<<1, 256>>>(shift, s);
    }
    keep_larger<<<(n + 255) / 256, 256>>>(n, keys, s);
    deliver<<<1, 256>>>(k, s, largest);
}
