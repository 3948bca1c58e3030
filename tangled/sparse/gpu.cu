// Tangled from the chapter sparse; edit that.
#include "harness/launch.cuh"
#include "harness/library.h"
#include "parperf/core/block_sum.cuh"
#include "sparse/job.h"

template <typename T> struct arrays { // T is float or double
    size_t rows, entries;
    const int32_t *row, *start, *column;
    const T *value, *x;
    T *y;
};

static __device__ size_t thread_number()
{
    return (size_t)blockIdx.x * blockDim.x + threadIdx.x;
}

template <typename T> __global__ void by_entries(arrays<T> a)
{
    size_t k = thread_number();
    if (k < a.entries)
        atomicAdd(&a.y[a.row[k]], a.value[k] * a.x[a.column[k]]);
}

template <typename T> __global__ void by_rows(arrays<T> a)
{
    size_t i = thread_number();
    if (i >= a.rows)
        return;
    T sum = 0;
    for (int k = a.start[i]; k < a.start[i + 1]; k++)
        sum += a.value[k] * a.x[a.column[k]];
    a.y[i] = sum;
}

template <typename T> __global__ void by_warps(arrays<T> a)
{
    size_t i = thread_number() / 32, lane = threadIdx.x % 32;
    if (i >= a.rows)
        return;
    // add up row i with a whole warp
    T sum = 0;
    for (size_t k = a.start[i] + lane, end = a.start[i + 1]; k < end; k += 32)
        sum += a.value[k] * a.x[a.column[k]];
    sum = warp_sum(sum);
    if (lane == 0)
        a.y[i] = sum;
}

template <typename T> __global__ void by_slots(arrays<T> a)
{
    size_t i = thread_number();
    if (i >= a.rows)
        return;
    T sum = 0;
#pragma unroll 4
    for (size_t k = i; k < a.entries; k += a.rows)
        if (a.column[k] >= 0)
            sum += a.value[k] * a.x[a.column[k]];
    a.y[i] = sum;
}

template <typename T> __global__ void by_slices(arrays<T> a)
{
    size_t i = thread_number(), slice = i / 32;
    if (i >= a.rows)
        return;
    T sum = 0;
    // add up row i of its slice
    size_t end = a.start[slice + 1];
#pragma unroll 4
    for (size_t k = a.start[slice] + i % 32; k < end; k += 32)
        if (a.column[k] >= 0)
            sum += a.value[k] * a.x[a.column[k]];
    a.y[i] = sum;
}

template <typename T> __global__ void by_steps(arrays<T> a, size_t each)
{
    size_t first = thread_number() * each, all = a.rows + a.entries;
    if (first >= all)
        return;
    point p = point_after(first, a.start, a.rows);
    T sum = 0;
    for (size_t step = first; step < min(first + each, all); step++)
        if (p.entry < a.start[p.row + 1]) {
            sum += a.value[p.entry] * a.x[a.column[p.entry]];
            p.entry++;
        } else {
            atomicAdd(&a.y[p.row++], sum);
            sum = 0;
        }
    if (p.row < a.rows)
        atomicAdd(&a.y[p.row], sum);
}

enum way { BY_ENTRIES, BY_ROWS, BY_WARPS, BY_SLOTS, BY_SLICES, BY_STEPS };

template <typename T> static void launch(job *job, format format, way way)
{
    const matrix *m = in_format(job, GPU, format);
    arrays<T> a = {m->rows,   m->entries,    m->row,          m->start,
                   m->column, (T *)m->value, (T *)job->gpu_x, (T *)job->gpu_y};
    if (way == BY_ENTRIES || way == BY_STEPS)
        CUDA(cudaMemsetAsync(a.y, 0, a.rows * sizeof(T)));
    size_t blocks = tiles_in(a.rows, 256);
    switch (way) {
    case BY_ENTRIES: by_entries<<<a.entries / 256 + 1, 256>>>(a); break;
    case BY_ROWS: by_rows<<<blocks, 256>>>(a); break;
    case BY_WARPS: by_warps<<<tiles_in(a.rows, 8), 256>>>(a); break;
    case BY_SLOTS: by_slots<<<blocks, 256>>>(a); break;
    case BY_SLICES: by_slices<<<blocks, 256>>>(a); break;
    case BY_STEPS:
        size_t each = knob("steps");
        by_steps<<<tiles_in(a.rows + a.entries, 256 * each), 256>>>(a, each);
    }
}

static void multiply(job *job, format format, way way)
{
    (job->doubles ? launch<double> : launch<float>)(job, format, way);
}

static void call_library(job *job, const void *plan)
{
    pp_sparse a = for_library(job);
    pp_gpu gpu = gpu_with_work(pp_spmv_work(a.rows, a.entries));
    a.plan = plan;
    require_success(pp_spmv(&gpu, &a, 1, job->gpu_x, 0, job->gpu_y));
}

extern "C" void gpu_planning(job *job)
{
    pp_sparse a = for_library(job);
    if (!job->plan)
        job->plan = gpu_allocate(pp_spmv_plan_bytes(&a), 1);
    require_success(pp_spmv_plan(NULL, &a, job->plan));
}

// The first run is never timed, and only that one makes the plan.
extern "C" void gpu_library(job *job)
{
    if (!job->plan)
        gpu_planning(job);
    call_library(job, job->plan);
}

extern "C" void gpu_copy(job *job)
{
    size_t half = 256 * tiles_in((size_t)bytes_moved(job), 512);
    char *both = (char *)gpu_scratch(2 * half);
    CUDA(cudaMemcpyAsync(both, both + half, half, cudaMemcpyDeviceToDevice));
}

// clang-format off
extern "C" void gpu_coo(job *j) { multiply(j, COO, BY_ENTRIES); }
extern "C" void gpu_csr_thread(job *j) { multiply(j, CSR, BY_ROWS); }
extern "C" void gpu_csr_warp(job *j) { multiply(j, CSR, BY_WARPS); }
extern "C" void gpu_ell(job *j) { multiply(j, ELL, BY_SLOTS); }
extern "C" void gpu_sliced(job *j) { multiply(j, SLICED, BY_SLICES); }
extern "C" void gpu_merge(job *j) { multiply(j, CSR, BY_STEPS); }
extern "C" void gpu_tiles(job *j) { call_library(j, NULL); }
