// Tangled from the chapter first-program; edit that.
#include "first-program/job.h"
#include "harness/launch.cuh"
#include "harness/library.h"
#include "parperf/pipeline/pp_pipeline.h"
#include <initializer_list>
#include <string.h>

static __global__ void series(float *y, const float *x, size_t n, int k)
{
    // sum the series for each element
    size_t me = (size_t)blockIdx.x * blockDim.x + threadIdx.x;
    for (size_t i = me; i < n; i += (size_t)gridDim.x * blockDim.x) {
        float sum = 1, own = x[i];
#pragma unroll 32
        for (int term = 0; term < k; term++)
            sum = sum * own + 1;
        y[i] = sum;
    }
}

static void launch(float *y, const float *x, size_t n, int k,
                   cudaStream_t stream)
{
    series<<<smaller(tiles_in(n, 256), knob("blocks")), 256, 0, stream>>>(y, x,
                                                                          n, k);
}

void fill_managed(struct job *job)
{
    size_t bytes = job->n * sizeof(float);
    for (float **array : {&job->managed_x, &job->managed_y})
        if (!*array)
            CUDA(cudaMallocManaged(array, bytes));
    memcpy(job->managed_x, job->x, bytes), fill_nan(job->managed_y, job->n);
}

static void touch_pages(const volatile float *array, size_t n)
{
    for (size_t i = 0; i < n; i += 4096 / sizeof(float)) {
        float unused = array[i];
        (void)unused;
    }
}

static void prefetch(float *array, size_t bytes, enum device to)
{
    int card = 0;
    CUDA(cudaGetDevice(&card));
    if (!gpu_properties().concurrentManagedAccess)
        skip_rung("this system cannot prefetch managed memory");
#if CUDART_VERSION >= 13000
    auto kind = to == GPU ? cudaMemLocationTypeDevice : cudaMemLocationTypeHost;
    CUDA(cudaMemPrefetchAsync(array, bytes, {kind, card}, 0));
#else
    CUDA(
        cudaMemPrefetchAsync(array, bytes, to == GPU ? card : cudaCpuDeviceId));
#endif
}

static void up_compute_down(struct job *job)
{
    size_t bytes = job->n * sizeof(float);
    CUDA(cudaMemcpy(job->gpu_x, job->x, bytes, cudaMemcpyHostToDevice));
    launch(job->gpu_y, job->gpu_x, job->n, job->k, NULL);
    CUDA(cudaMemcpy(job->y, job->gpu_y, bytes, cudaMemcpyDeviceToHost));
}

extern "C" void gpu_streams(struct job *job)
{
    cudaStream_t streams[3];
    for (cudaStream_t &stream : streams)
        CUDA(cudaStreamCreate(&stream));
    size_t n = job->n, piece = tiles_in(n, knob("pieces"));
    // put each piece's three steps in a stream
    for (size_t first = 0; first < n; first += piece) {
        cudaStream_t stream = streams[first / piece % 3];
        size_t count = smaller(piece, n - first), bytes = count * sizeof(float);
        CUDA(cudaMemcpyAsync(job->gpu_x + first, job->x + first, bytes,
                             cudaMemcpyHostToDevice, stream));
        launch(job->gpu_y + first, job->gpu_x + first, count, job->k, stream);
        CUDA(cudaMemcpyAsync(job->y + first, job->gpu_y + first, bytes,
                             cudaMemcpyDeviceToHost, stream));
    }
    for (cudaStream_t stream : streams) {
        CUDA(cudaStreamSynchronize(stream));
        CUDA(cudaStreamDestroy(stream));
    }
}

extern "C" void gpu_managed(struct job *job)
{
    launch(job->managed_y, job->managed_x, job->n, job->k, NULL);
    CUDA(cudaDeviceSynchronize());
    touch_pages(job->managed_y, job->n);
}

extern "C" void gpu_prefetched(struct job *job)
{
    size_t bytes = job->n * sizeof(float);
    prefetch(job->managed_x, bytes, GPU), prefetch(job->managed_y, bytes, GPU);
    launch(job->managed_y, job->managed_x, job->n, job->k, NULL);
    prefetch(job->managed_y, bytes, CPU);
    CUDA(cudaDeviceSynchronize());
    touch_pages(job->managed_y, job->n);
}

void pin_arrays(struct job *job, bool pin)
{
    // pin or release the arrays
    for (float *array : {job->x, job->y})
        CUDA(pin ? cudaHostRegister(array, job->n * sizeof(float), 0)
                 : cudaHostUnregister(array));
}

static pp_status stage(void *stream, void *piece, size_t, size_t count,
                       void *job)
{
    launch((float *)piece, (float *)piece, count, ((struct job *)job)->k,
           (cudaStream_t)stream);
    return PP_OK;
}

extern "C" void gpu_library(struct job *job)
{
    size_t piece = tiles_in(job->n, knob("pieces"));
    pp_gpu gpu = gpu_with_work(pp_pipeline_work(sizeof(float), piece));
    require_success(pp_pipeline(&gpu, job->n, sizeof(float), job->x, job->y,
                                piece, stage, job));
}

extern "C" void gpu_kernel(struct job *job)
{
    launch(job->gpu_y, job->gpu_x, job->n, job->k, NULL);
}

// clang-format off
extern "C" {
void gpu_pageable(struct job *job) { up_compute_down(job); }
void gpu_pinned(struct job *job) { up_compute_down(job); }
void gpu_up(struct job *job) { upload_inputs(job); }
void gpu_down(struct job *job) { download_outputs(job); }
}
// clang-format on

extern "C" void gpu_link(struct job *job)
{
    size_t bytes = job->n * sizeof(float);
    cudaStream_t up = NULL, down = NULL;
    CUDA(cudaStreamCreate(&up)), CUDA(cudaStreamCreate(&down));
    CUDA(cudaMemcpyAsync(job->gpu_x, job->x, bytes, cudaMemcpyDefault, up));
    CUDA(cudaMemcpyAsync(job->y, job->gpu_y, bytes, cudaMemcpyDefault, down));
    CUDA(cudaDeviceSynchronize());
    CUDA(cudaStreamDestroy(up)), CUDA(cudaStreamDestroy(down));
}
