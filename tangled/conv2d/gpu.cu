// Tangled from the chapter conv2d; edit that.
#include "conv2d/job.h"
#include "harness/launch.cuh"
#include "parperf/convolve/convolve.h"

static __global__ void plain(int *c, const int *m, const int *filter, long w,
                             long k)
{
    long e = (long)blockIdx.x * blockDim.x + threadIdx.x;
    long top = e / w - k / 2, left = e % w - k / 2;
    if (e >= w * w)
        return;
    int sum = 0;
    for (long a = max(0L, -top); a < min(k, w - top); a++)
        for (long b = max(0L, -left); b < min(k, w - left); b++)
            sum += m[(top + a) * w + left + b] * filter[a * k + b];
    c[e] = sum;
}

extern "C" void gpu_plain(struct job *job)
{
    plain<<<tiles_in(job->w * job->w, 256), 256>>>(
        job->gpu_c, job->gpu_m, job->gpu_filter, job->w, job->k);
}

extern "C" void gpu_strips(struct job *job)
{
    long w = job->w, k = job->k;
    convolution v = {w, w, k, job->gpu_m, job->filter, job->gpu_c, w, w};
    require_success(pp_convolve_strips(NULL, v, knob("rows")));
}

extern "C" void gpu_copy(struct job *job)
{
    CUDA(cudaMemcpyAsync(job->gpu_c, job->gpu_m, job->w * job->w * sizeof(int),
                         cudaMemcpyDeviceToDevice));
}

extern "C" void gpu_madds(struct job *job)
{
    require_success(pp_gpu_multiply_adds(INT32, multiply_adds(job)));
}
