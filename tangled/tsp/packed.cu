// Tangled from the chapter tsp; edit that.
#include "harness/launch.cuh"
#include "parperf/core/block_sum.cuh"
#include "tsp/tabled.h"
#include <string.h>

template <int N>
__global__ void packed(unsigned long long *result, const float *table, int n,
                       struct series series)
{
    extern __shared__ float copies[];
    n = N ? N : n;
    for (int e = threadIdx.x; e < 32 * n * n; e += blockDim.x)
        copies[e] = table[e / 32];
    __syncthreads();
    const float *mine = copies + threadIdx.x % 32;
    uint32_t me = blockIdx.x * blockDim.x + threadIdx.x, done = 0, when = 0;
    float best = INFINITY;
    for (uint32_t t = me; t < series.count; t += gridDim.x * blockDim.x) {
        float length = packed_tour(fraction_of(series, t), n, mine, 32, NULL);
        if (length < best)
            best = length, when = t;
        done++;
    }
    // offer the warp's least key, and add to the count of trials
    unsigned long long key = (uint64_t)__float_as_int(best) << 32 | when;
    for (int gap = 16; gap > 0; gap /= 2)
        key = min(key, __shfl_xor_sync(~0U, key, gap));
    done = warp_sum(done);
    if (threadIdx.x % 32 == 0) {
        atomicMin(&result[0], key);
        atomicAdd(&result[1], (unsigned long long)done);
    }
}

static __global__ void tabled(unsigned long long *result, const float *table,
                              int n, struct series series)
{
    __shared__ float copies[32 * 11 * 11];
    __shared__ uint4 heads[8 * 90];
    __shared__ uint32_t fours[1680], lasts[24];
    // fill the four tables
    for (int e = threadIdx.x; e < 32 * n * n; e += blockDim.x)
        copies[e] = table[e / 32];
    for (uint32_t e = threadIdx.x; e < 8 * 90; e += blockDim.x) {
        uint64_t list = first_two(e / 8), rest = 0;
        uint32_t a = list & 15, b = list >> 4 & 15;
        for (int l = 0; l < 8; l++)
            rest |= (list >> (8 + 4 * l) & 15) << (8 * l + 4);
        heads[e] = make_uint4(rest, rest >> 32, 128 * n * b,
                              __float_as_int(table[a] + table[a * n + b]));
    }
    for (uint32_t e = threadIdx.x; e < 1680; e += blockDim.x)
        fours[e] = next_four(e);
    if (threadIdx.x < 24)
        lasts[threadIdx.x] = last_four(threadIdx.x);
    __syncthreads();
    uint32_t me = blockIdx.x * blockDim.x + threadIdx.x, done = 0, when = 0;
    uint32_t lane = threadIdx.x % 32;
    float best = INFINITY;
    uint32_t stride = gridDim.x * blockDim.x;
#pragma unroll 4
    for (uint32_t first = 0; first < series.count; first += stride) {
        uint32_t t = first + me;
        // make a tour: its head, then the bytes of u and v
        struct choices c = choices_for(series, t);
        uint4 head = heads[8 * c.first + lane % 8];
        uint32_t four = fours[c.next];
        uint32_t u = __byte_perm(head.x, head.y, four);
        uint32_t v = __byte_perm(head.x, head.y, four >> 16);
        v = __byte_perm(v, 0, lasts[c.last]);
        // add up its length
        const uint32_t from = 88, to = 8, both = from | to << 8, own = 4 * lane;
        auto edge = [&](uint32_t at) {
            return *(float *)((char *)copies + at);
        };
        float length =
            __int_as_float(head.w) + edge(__dp4a(u, to, head.z + own));
        for (int shift = 0; shift < 24; shift += 8)
            length += edge(__dp4a(u, both << shift, own)) +
                      edge(__dp4a(v, both << shift, own));
        length += edge(__dp4a(v, to, __dp4a(u, from << 24, own)));
        length += edge(__dp4a(v, from << 24, own));
        if (t < series.count && length < best)
            best = length, when = t;
        done += t < series.count;
    }
    // offer the warp's least key, and add to the count of trials
    unsigned long long key = (uint64_t)__float_as_int(best) << 32 | when;
    for (int gap = 16; gap > 0; gap /= 2)
        key = min(key, __shfl_xor_sync(~0U, key, gap));
    done = warp_sum(done);
    if (threadIdx.x % 32 == 0) {
        atomicMin(&result[0], key);
        atomicAdd(&result[1], (unsigned long long)done);
    }
}

// Returns the number of the best trial.
static uint32_t launch(decltype(&tabled) kernel, struct job *job,
                       struct series series)
{
    struct {
        unsigned long long result[2];
        float table[16 * 16];
    } host = {{UINT64_MAX, 0}, {}}, *gpu;
    size_t bytes = sizeof(float) * job->n * job->n;
    size_t full = 4 * (size_t)gpu_properties().multiProcessorCount;
    size_t blocks = smaller(full, tiles_in(series.count, 512));
    memcpy(host.table, job->table, bytes);
    gpu = (decltype(gpu))gpu_scratch(sizeof host);
    gpu_upload(gpu, &host, sizeof host);
    size_t shared = kernel == tabled ? 0 : 32 * bytes;
    kernel<<<blocks, 512, shared>>>(gpu->result, gpu->table, job->n, series);
    gpu_download(host.result, gpu, sizeof host.result);
    take_key(job, series, host.result[0]);
    job->done = host.result[1];
    return (uint32_t)host.result[0];
}

extern "C" void gpu_packed(struct job *job)
{
    launch(job->n == 11 ? packed<11> : packed<0>, job, at_random(job));
}

// The least fraction above a third must make the second of three choices.
static void check_the_carry(void)
{
    const float table[16] = {};
    uint32_t tour[4] = {};
    packed_tour(UINT64_MAX / 3 + 1, 4, table, 1, tour);
    if (tour[1] != 2)
        die(WRONG, "3 times 0x5555555555555556 has the whole part 1, not 0");
}

extern "C" void gpu_every(struct job *job)
{
    if (only_checking())
        check_the_carry();
    launch(job->n == 11 ? packed<11> : packed<0>, job, every_tour(job));
}

extern "C" void gpu_tabled(struct job *job)
{
    uint32_t trial = launch(tabled, job, at_random(job));
    tabled_tour(choices_for(at_random(job), trial), job->tour);
}
