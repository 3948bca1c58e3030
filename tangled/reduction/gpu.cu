// Tangled from chapters/05-reduction.nw; edit that file.
#include "reduction/job.h"
#include "reduction/sums.cuh"

constexpr size_t BLOCK = 256, LOADS = 4, MOST_BLOCKS = 1024;

static __device__ float share_of(const float *x, size_t n)
{
    const float4 *quads = (const float4 *)x;
    size_t count = n / 4, step = (size_t)gridDim.x * BLOCK * LOADS;
    size_t me = (size_t)blockIdx.x * BLOCK * LOADS + threadIdx.x;
    float sum = me < n % 4 ? x[4 * count + me] : 0;
    for (size_t first = me; first < count; first += step) {
        float4 v[LOADS];
        for (size_t u = 0, i = first; u < LOADS; u++, i += BLOCK)
            v[u] = i < count ? quads[i] : make_float4(0, 0, 0, 0);
        for (size_t u = 0; u < LOADS; u++)
            sum += (v[u].x + v[u].y) + (v[u].z + v[u].w);
    }
    return sum;
}

static __global__ void atomic(float *sum, const float *x, size_t n)
{
    size_t i = (size_t)blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n)
        atomicAdd(sum, x[i]);
}

static __global__ void tree(float *sum, const float *x, size_t n)
{
    __shared__ float part[1024];
    size_t t = threadIdx.x, i = blockIdx.x * (size_t)blockDim.x + t;
    part[t] = i < n ? x[i] : 0;
    __syncthreads();
    // add up part by halving
    for (unsigned left = blockDim.x; left > 1; left = (left + 1) / 2) {
        if (t < left / 2)
            part[t] += part[t + (left + 1) / 2];
        __syncthreads();
    }
    if (t == 0)
        atomicAdd(sum, part[0]);
}

static __global__ void shuffled(float *sum, const float *x, size_t n)
{
    size_t i = (size_t)blockIdx.x * BLOCK + threadIdx.x;
    float part = block_sum(i < n ? x[i] : 0);
    if (threadIdx.x == 0)
        atomicAdd(sum, part);
}

static __global__ void wide(float *sum, const float *x, size_t n)
{
    float part = block_sum(share_of(x, n));
    if (threadIdx.x == 0)
        atomicAdd(sum, part);
}

static __global__ void repeatable(float *sum, const float *x, size_t n,
                                  volatile float *parts, unsigned *tickets)
{
    __shared__ bool last;
    float part = block_sum(share_of(x, n));
    if (threadIdx.x == 0) {
        parts[blockIdx.x] = part;
        __threadfence();
        last = atomicAdd(tickets, 1U) == gridDim.x - 1;
    }
    __syncthreads();
    if (last) {
        // add up the parts, and reset the counter
        __threadfence();
        double total = 0;
#pragma unroll 8
        for (unsigned b = threadIdx.x; b < gridDim.x; b += BLOCK)
            total += parts[b];
        total = block_sum(total);
        if (threadIdx.x == 0)
            *sum = (float)total, *tickets = 0;
    }
}

void fetch_sum(struct job *job)
{
    CUDA(cudaMemcpyAsync(job->sum, job->gpu_sum, sizeof(float),
                         cudaMemcpyDeviceToHost));
}

static void accumulate(void (*kernel)(float *, const float *, size_t),
                       struct job *job, size_t blocks, size_t threads)
{
    if (blocks > INT32_MAX)
        die(BAD_INPUT, "blocks of %zu are too small for this N", threads);
    CUDA(cudaMemsetAsync(job->gpu_sum, 0, sizeof(float)));
    kernel<<<blocks, threads>>>(job->gpu_sum, job->gpu_x, job->n);
    fetch_sum(job);
}

static size_t few_blocks(const struct job *job)
{
    return smaller(tiles_in(job->n, 8 * LOADS * BLOCK), MOST_BLOCKS);
}

extern "C" void gpu_atomic(struct job *job)
{
    accumulate(atomic, job, tiles_in(job->n, BLOCK), BLOCK);
}

extern "C" void gpu_tree(struct job *job)
{
    accumulate(tree, job, tiles_in(job->n, knob("block")), knob("block"));
}

extern "C" void gpu_shuffled(struct job *job)
{
    accumulate(shuffled, job, tiles_in(job->n, BLOCK), BLOCK);
}

extern "C" void gpu_wide(struct job *job)
{
    accumulate(wide, job, few_blocks(job), BLOCK);
}

extern "C" void gpu_repeatable(struct job *job)
{
    size_t blocks = few_blocks(job);
    float *parts = (float *)gpu_scratch(blocks * sizeof(float));
    repeatable<<<blocks, BLOCK>>>(job->gpu_sum, job->gpu_x, job->n, parts,
                                  job->gpu_tickets);
    fetch_sum(job);
}

extern "C" void gpu_uploaded(struct job *job)
{
    gpu_upload(job->gpu_x, job->x, job->n * sizeof(float));
    gpu_repeatable(job);
}

static __global__ void only_read(float *sum, const float *x, size_t n)
{
    if (share_of(x, n) == -0.25F)
        *sum = 0;
}

extern "C" void gpu_read(struct job *job)
{
    size_t blocks = tiles_in(job->n, 4 * LOADS * BLOCK);
    only_read<<<blocks, BLOCK>>>(job->gpu_sum, job->gpu_x, job->n);
    fetch_sum(job);
}
