// Tangled from chapters/12-conv2d.nw; edit that file.
#include "ceilings/peak.h"
#include "conv2d/job.h"
#include "harness/launch.cuh"
#include <string.h>

struct Filter {
    int at[9 * 9];
};

static __device__ inline bool inside(long i, long j, long w)
{
    return (size_t)i < (size_t)w && (size_t)j < (size_t)w;
}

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

template <bool ALIGNED>
__device__ void load_four(int *x, const int *m, long i, long j, long w)
{
    int4 v = make_int4(0, 0, 0, 0);
    if (ALIGNED && inside(i, j, w))
        v = *(const int4 *)&m[i * w + j];
    x[0] = v.x, x[1] = v.y, x[2] = v.z, x[3] = v.w;
    for (int e = 0; e < 4 && !ALIGNED; e++)
        if (inside(i, j + e, w))
            x[e] = m[i * w + j + e];
}

template <bool ALIGNED>
__device__ void store_four(int *c, long i, long j, long w, const int *x)
{
    if (ALIGNED && inside(i, j, w))
        *(int4 *)&c[i * w + j] = make_int4(x[0], x[1], x[2], x[3]);
    for (int e = 0; e < 4 && !ALIGNED; e++)
        if (inside(i, j + e, w))
            c[i * w + j + e] = x[e];
}

template <int K, int ROWS, bool ALIGNED>
__global__ void strips(int *__restrict__ c, const int *__restrict__ m,
                       Filter filter, long w, long first_row)
{
    long i0 = first_row + ((long)blockIdx.y * blockDim.y + threadIdx.y) * ROWS;
    long j0 = ((long)blockIdx.x * blockDim.x + threadIdx.x) * 4;
    int sum[ROWS][4] = {};
#pragma unroll
    for (int y = 0; y < ROWS + K - 1; y++) {
        int x[12];
        for (int part = 0; part < 12; part += 4)
            load_four<ALIGNED>(x + part, m, i0 + y - K / 2, j0 - 4 + part, w);
#pragma unroll
        // add this row's share to every sum that wants it
        for (int a = 0; a < K; a++)
            if (y - a >= 0 && y - a < ROWS)
                for (int b = 0; b < K; b++)
                    for (int j = 0; j < 4; j++)
                        sum[y - a][j] +=
                            x[4 + j + b - K / 2] * filter.at[a * K + b];
        if (y >= K - 1)
            store_four<ALIGNED>(c, i0 + y - (K - 1), j0, w, sum[y - (K - 1)]);
    }
}

template <int K, int ROWS> static void launch(const struct job *job)
{
    Filter filter = {};
    memcpy(filter.at, job->filter, sizeof(int) * K * K);
    dim3 block(32, 4);
    size_t w = job->w, tall = block.y * (size_t)ROWS, band = band_height(tall);
    auto kernel = w % 4 ? strips<K, ROWS, false> : strips<K, ROWS, true>;
    for (size_t i = 0; i < w; i += band) {
        dim3 grid(tiles_in(w, 4 * (size_t)block.x),
                  tiles_in(smaller(band, w - i), tall));
        kernel<<<grid, block>>>(job->gpu_c, job->gpu_m, filter, w, i);
    }
}

template <int K> static void launch(const struct job *job)
{
    knob("rows") == 2 ? launch<K, 2>(job) : launch<K, 4>(job);
}

extern "C" void gpu_plain(struct job *job)
{
    plain<<<tiles_in(job->w * job->w, 256), 256>>>(
        job->gpu_c, job->gpu_m, job->gpu_filter, job->w, job->k);
}

extern "C" void gpu_strips(struct job *job)
{
    switch (job->k) {
    case 3: launch<3>(job); break;
    case 5: launch<5>(job); break;
    case 7: launch<7>(job); break;
    case 9: launch<9>(job); break;
    default: gpu_plain(job);
    }
}

extern "C" void gpu_copy(struct job *job)
{
    CUDA(cudaMemcpyAsync(job->gpu_c, job->gpu_m, job->w * job->w * sizeof(int),
                         cudaMemcpyDeviceToDevice));
}

extern "C" void gpu_madds(struct job *job)
{
    gpu_multiply_adds(INT32, job->w * job->w * job->k * job->k);
}
