// Tangled from the chapter histogram; edit that.
#include "harness/launch.cuh"
#include "harness/library.h"
#include "histogram/job.h"
#include "parperf/histogram/histogram.cuh"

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

extern "C" void gpu_private(struct job *job)
{
    histogram h = {job->n, job->bins, job->gpu_ind, job->gpu_val,
                   job->gpu_hist};
    require_success(pp_histogram_by(NULL, h, PRIVATE_TABLES, 0));
}

extern "C" void gpu_partitioned(struct job *job)
{
    pp_gpu gpu = gpu_with_work(pp_partition_work(job->n));
    histogram h = {job->n, job->bins, job->gpu_ind, job->gpu_val,
                   job->gpu_hist};
    require_success(pp_histogram_by(&gpu, h, PARTITIONED, knob("widest")));
}

extern "C" void gpu_read(struct job *job)
{
    size_t bytes = job->n * sizeof(uint32_t);
    CUDA(cudaMemcpyAsync(gpu_scratch(bytes), job->gpu_ind, bytes,
                         cudaMemcpyDeviceToDevice));
}
