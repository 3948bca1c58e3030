// Tangled from the chapter ceilings; edit that.
#include "ceilings/job.h"
#include "harness/launch.cuh"

extern "C" void gpu_copy(struct job *job)
{
    CUDA(cudaMemcpyAsync(job->gpu_y, job->gpu_x, job->n * sizeof(float),
                         cudaMemcpyDeviceToDevice));
}

extern "C" void gpu_unawaited(struct job *job)
{
    double start = now();
    gpu_copy(job);
    claim_seconds(now() - start); // wrong on purpose: the copy has not ended
}

static __global__ void mix(float4 *y, const float4 *x, size_t count, float a,
                           float b, int madds)
{
    // put four floats through the multiply-adds
    size_t i = (size_t)blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= count)
        return;
    float4 v = x[i];
#pragma unroll 16
    for (int k = 0; k < madds; k++)
        v = make_float4(v.x * a + b, v.y * a + b, v.z * a + b, v.w * a + b);
    y[i] = v;
}

extern "C" void gpu_mix(struct job *job)
{
    size_t count = tiles_in(job->n, 4);
    mix<<<tiles_in(count, 256), 256>>>((float4 *)job->gpu_y,
                                       (const float4 *)job->gpu_x, count,
                                       gpu_factor(), 1, knob("madds"));
}

static void upload(struct job *job)
{
    CUDA(cudaMemcpy(job->gpu_y, job->x, job->n * sizeof(float),
                    cudaMemcpyHostToDevice));
}

static void download(struct job *job)
{
    CUDA(cudaMemcpy(job->y, job->gpu_x, job->n * sizeof(float),
                    cudaMemcpyDeviceToHost));
}

static __global__ void count_launch(float *counter)
{
    *counter += 1;
}

extern "C" void gpu_launch(struct job *job)
{
    for (int i = 0; i < LAUNCHES; i++)
        count_launch<<<1, 1>>>(job->gpu_y);
}

extern "C" void gpu_round_trip(struct job *job)
{
    for (int i = 0; i < LAUNCHES; i++) {
        count_launch<<<1, 1>>>(job->gpu_y);
        CUDA(cudaDeviceSynchronize());
    }
}

// clang-format off
extern "C" {
void gpu_fp32(struct job *j) { gpu_multiply_adds(FP32, j->n * GPU_MADDS); }
void gpu_fp64(struct job *j) { gpu_multiply_adds(FP64, j->n * GPU_MADDS); }
void gpu_int32(struct job *j) { gpu_multiply_adds(INT32, j->n * GPU_MADDS); }
void gpu_upload_plain(struct job *job) { upload(job); }
void gpu_upload_pinned(struct job *job) { upload(job); }
void gpu_download_plain(struct job *job) { download(job); }
void gpu_download_pinned(struct job *job) { download(job); }
}
