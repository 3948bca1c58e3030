// Tangled from the chapter booking; edit that.
#include "booking/rules.h"
#include "harness/launch.cuh"

constexpr int BUCKETS = 2048;

static __global__ void chains(struct view v, uint8_t *booked, int batch)
{
    __shared__ uint32_t group[MOST_REQUESTS];
    __shared__ int bucket[BUCKETS];
    __shared__ int16_t earlier[MOST_REQUESTS], next[MOST_REQUESTS];
    int first = v.starts[batch], count = v.starts[batch + 1] - first;
    for (int b = threadIdx.x; b < BUCKETS; b += blockDim.x)
        bucket[b] = -1;
    __syncthreads();
    // put this block's requests into buckets
    for (int i = threadIdx.x; i < count; i += blockDim.x) {
        uint32_t g = group[i] = v.group[first + i];
        if (g % gridDim.x == blockIdx.x)
            earlier[i] =
                (int16_t)atomicExch(&bucket[g / gridDim.x % BUCKETS], i);
    }
    __syncthreads();
    // link each to the next of its group, and note which are heads
    unsigned heads = 0; // a bit for each of this thread's requests
    for (int i = threadIdx.x, turn = 0; i < count; i += blockDim.x, turn++) {
        uint32_t g = group[i], head = 1;
        int after = count;
        if (g % gridDim.x != blockIdx.x)
            continue;
        for (int j = bucket[g / gridDim.x % BUCKETS]; j >= 0; j = earlier[j])
            if (group[j] == g)
                head &= j >= i, after = j > i ? min(after, j) : after;
        next[i] = (int16_t)after, heads |= head << turn;
    }
    __syncthreads();
    // walk along the chains that start with this thread
    for (; heads; heads &= heads - 1) {
        int i = threadIdx.x + (__ffs((int)heads) - 1) * blockDim.x;
        size_t g = group[i];
        for (; i < count; i = next[i]) {
            struct wish w = v.wish[first + i];
            bool granted = book(booked + g * LEGS, v.capacity[g], w);
            v.granted[first + i] = granted;
            if (granted)
                atomicAdd(&v.totals[batch], total_of(w));
        }
    }
}

extern "C" void gpu_chains(struct job *job)
{
    struct view v = job->gpu;
    uint8_t *booked = (uint8_t *)gpu_scratch(v.groups * LEGS);
    int blocks = (int)smaller(knob("blocks"), tiles_in(job->longest, 32));
    CUDA(cudaMemsetAsync(booked, 0, v.groups * LEGS));
    CUDA(cudaMemsetAsync(v.totals, 0, v.batches * sizeof *v.totals));
    for (size_t batch = 0; batch < v.batches; batch++)
        chains<<<blocks, 1024>>>(v, booked, (int)batch);
}
