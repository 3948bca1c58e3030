// Tangled from the chapter sort; edit that.
// A block sorts a tile by one digit, and keeps equal digits in order.
#include "trying.cuh"
#include <algorithm>

constexpr unsigned DIGITS = 256, WARPS = 8, ROWS = 4; // DIGITS threads

__global__ void sort_tile(unsigned *out, const unsigned *in)
{
    __shared__ unsigned next[WARPS][DIGITS], count[DIGITS], tile[DIGITS * ROWS];
    unsigned t = threadIdx.x, warp = t / 32, lane = t % 32, keys[ROWS];
    for (unsigned w = 0; w < WARPS; w++)
        next[w][t] = 0;
    __syncthreads();
    for (unsigned r = 0; r < ROWS; r++) { // each warp counts its keys
        keys[r] = in[32 * (warp * ROWS + r) + lane];
        atomicAdd(&next[warp][keys[r] % DIGITS], 1);
    }
    __syncthreads();
    count[t] = 0; // thread t now looks after digit t
    for (unsigned w = 0; w < WARPS; w++)
        count[t] += next[w][t];
    __syncthreads();
    unsigned start = 0;
    for (unsigned lower = 0; lower < t; lower++) // a scan, done simply
        start += count[lower];
    for (unsigned w = 0; w < WARPS; w++) {
        unsigned own = next[w][t];
        next[w][t] = start, start += own;
    }
    __syncthreads();
    for (unsigned key : keys) { // each warp deals its keys, a row at a time
        unsigned peers = __match_any_sync(~0U, key % DIGITS);
        unsigned rank = __popc(peers & ((1U << lane) - 1));
        tile[next[warp][key % DIGITS] + rank] = key;
        __syncwarp();
        if (rank == 0)
            next[warp][key % DIGITS] += __popc(peers);
        __syncwarp();
    }
    __syncthreads();
    for (unsigned i = t; i < DIGITS * ROWS; i += DIGITS)
        out[i] = tile[i];
}

int main()
{
    std::vector<unsigned> keys;
    for (float x : random_numbers<float>(1024))
        keys.push_back((unsigned)((x + 1) * 1e6F));
    unsigned *out = to_gpu(keys);
    sort_tile<<<1, DIGITS>>>(out, to_gpu(keys));
    std::stable_sort(keys.begin(), keys.end(), [](unsigned a, unsigned b) {
        return a % DIGITS < b % DIGITS;
    });
    return compare(out, {keys.begin(), keys.end()}, 0);
}
