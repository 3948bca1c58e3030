// Tangled from the chapter probes; edit that.
#include "harness/launch.cuh"
#include "probes/job.h"

static __global__ void strided(float *y, const float *x, int stride, int shift)
{
    size_t i = (size_t)blockIdx.x * 32 + threadIdx.x;
    y[i] = x[shift + i * stride];
}

static __global__ void in_turns(float *y, const float *x, unsigned turns)
{
    size_t i = (size_t)blockIdx.x * 32 + threadIdx.x;
    for (unsigned turn = 0; turn < turns; turn++)
        if (threadIdx.x % turns == turn)
            y[i] = x[i];
}

static __global__ void added(float *y, const float *x)
{
    size_t i = (size_t)blockIdx.x * 32 + threadIdx.x;
    y[i] = 0;
    atomicAdd(&y[i], x[i]);
}

template <typename T>
__global__ void banks(T *y, const T *x, size_t stride, unsigned group)
{
    __shared__ T slots[32 * MOST_STRIDE];
    size_t t = threadIdx.x, i = (size_t)blockIdx.x * 32 + t;
    slots[t * stride] = x[i];
    __syncthreads();
    y[i] = slots[(31 - threadIdx.x) / group * stride];
}

extern "C" void gpu_strided(struct job *job)
{
    size_t stride = knob("stride"), shift = knob("shift");
    job->pattern = {stride, shift, 1, 0};
    strided<<<job->warps, 32>>>(job->gpu_y, job->gpu_x, stride, shift);
}

extern "C" void gpu_turns(struct job *job)
{
    in_turns<<<job->warps, 32>>>(job->gpu_y, job->gpu_x, knob("turns"));
}

extern "C" void gpu_atomic(struct job *job)
{
    added<<<job->warps, 32>>>(job->gpu_y, job->gpu_x);
}

template <typename T>
void launch_banks(struct job *job, int stride, size_t group)
{
    job->pattern = {1, 0, (size_t)knob("width"), group};
    banks<T>
        <<<job->warps, 32>>>((T *)job->gpu_y, (T *)job->gpu_x, stride, group);
}

static void through_banks(struct job *job, int stride, size_t group)
{
    if (knob("width") == 1)
        launch_banks<float>(job, stride, group);
    else if (knob("width") == 2)
        launch_banks<float2>(job, stride, group);
    else
        launch_banks<float4>(job, stride, group);
}

extern "C" void gpu_banks(struct job *job)
{
    through_banks(job, knob("stride"), 1);
}

extern "C" void gpu_groups(struct job *job)
{
    through_banks(job, 1, knob("group"));
}
