// Tangled from the chapter reduction; edit that.
#include "harness/launch.cuh"
#include "harness/library.h"
#include "parperf/sum/sum.cuh"
#include "reduction/job.h"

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
    accumulate(wide, job, few_blocks(job->n), BLOCK);
}

extern "C" void gpu_repeatable(struct job *job)
{
    size_t blocks = few_blocks(job->n);
    float *parts = (float *)gpu_scratch(blocks * sizeof(float));
    repeatable<float4><<<blocks, BLOCK>>>(job->gpu_sum, job->gpu_x, job->n,
                                          parts, job->gpu_tickets);
    fetch_sum(job);
}

extern "C" void gpu_library(struct job *job)
{
    pp_gpu gpu = gpu_with_work(pp_sum_work(job->n));
    require_success(pp_sum(&gpu, job->n, job->gpu_x, job->gpu_sum));
    fetch_sum(job);
}

extern "C" void gpu_uploaded(struct job *job)
{
    upload_inputs(job);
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
