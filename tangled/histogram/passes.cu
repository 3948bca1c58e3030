// Tangled from chapters/11-histogram.nw; edit that file.
#include "harness/launch.cuh"
#include "histogram/job.h"

static __global__ void add_range(float *hist, const uint32_t *ind,
                                 const float *val, size_t n, uint32_t first,
                                 uint32_t count)
{
    size_t i = (size_t)blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= n)
        return;
    // add pair i if its bin is in the range
    uint32_t h = ind[i];
    if (h - first < count)
        atomicAdd(&hist[h], val[i]);
}

static void in_chunks(struct job *job, size_t chunk)
{
    CUDA(cudaMemsetAsync(job->gpu_hist, 0, job->bins * sizeof(float)));
    for (size_t first = 0; first < job->bins; first += chunk)
        add_range<<<tiles_in(job->n, 256), 256>>>(
            job->gpu_hist, job->gpu_ind, job->gpu_val, job->n, first,
            smaller(chunk, job->bins - first));
}

extern "C" void gpu_one_pass(struct job *job)
{
    in_chunks(job, job->bins);
}

extern "C" void gpu_multi_pass(struct job *job)
{
    in_chunks(job, chunk_length(job));
}

extern "C" void gpu_read(struct job *job)
{
    size_t bytes = job->n * sizeof(uint32_t);
    CUDA(cudaMemcpyAsync(gpu_scratch(bytes), job->gpu_ind, bytes,
                         cudaMemcpyDeviceToDevice));
}
