// Tangled from the chapter attention; edit that.
#include "attention/job.h"
#include "harness/launch.cuh"
#include "harness/library.h"
#include "parperf/attention/pp_attention.h"

static void compute(struct job *job)
{
    const struct attention &a = job->gpu;
    pp_gpu gpu =
        gpu_with_work(pp_attention_work(PP_FP64, 1, a.m, a.n, a.dk, a.dv));
    require_success(pp_attention(&gpu, PP_FP64, false, 1, a.m, a.n, a.dk, a.dv,
                                 1 / sqrt((double)a.dk), a.q, a.k, a.v, a.r));
    CUDA(cudaDeviceSynchronize());
}

static void upload(struct job *job)
{
    const struct attention &a = job->whole;
    gpu_upload(job->gpu.q, a.q, a.m * a.dk * sizeof(double));
    gpu_upload(job->gpu.k, a.k, a.n * a.dk * sizeof(double));
    gpu_upload(job->gpu.v, a.v, a.n * a.dv * sizeof(double));
    CUDA(cudaDeviceSynchronize());
}

static void download(struct job *job)
{
    const struct attention &a = job->whole;
    gpu_download(a.r, job->gpu.r, a.m * a.dv * sizeof(double));
}

extern "C" void gpu_fused(struct job *job)
{
    run_phase("distribute", upload, job);
    run_phase("compute", compute, job);
    run_phase("gather", download, job);
}
