// Tangled from the chapter flash-attention; edit that.
#include "flash-attention/job.h"
#include "harness/launch.cuh"
#include "parperf/attention/plain.cuh"

template <typename Real, typename Join>
__device__ Real across_block(Real x, Join join)
{
    __shared__ Real of_warp[32]; // each kind of Join gets its own
    x = across_lanes<32>(x, join);
    if (threadIdx.x % 32 == 0)
        of_warp[threadIdx.x / 32] = x;
    __syncthreads();
    x = of_warp[0];
    for (unsigned w = 1; w < blockDim.x / 32; w++)
        x = join(x, of_warp[w]);
    return x;
}

template <typename Real> __global__ void in_passes(Real *scores, unsigned n)
{
    Real *row = scores + (size_t)blockIdx.x * n, row_max = -INFINITY, sum = 0;
    for (unsigned j = threadIdx.x; j < n; j += blockDim.x)
        row_max = max(row_max, row[j]);
    row_max = across_block(row_max, larger());
    for (unsigned j = threadIdx.x; j < n; j += blockDim.x)
        sum += two_to(row[j] - row_max);
    Real share = 1 / across_block(sum, added());
    for (unsigned j = threadIdx.x; j < n; j += blockDim.x)
        row[j] = two_to(row[j] - row_max) * share;
}

constexpr int HELD = 16;

template <typename Real>
__global__ void __launch_bounds__(1024) in_registers(Real *scores, unsigned n)
{
    Real *row = scores + (size_t)blockIdx.x * n, x[HELD];
    // load a row, weigh it, and store it
    Real row_max = -INFINITY, sum = 0;
    for (unsigned e = 0, j = threadIdx.x; e < HELD; e++, j += blockDim.x)
        x[e] = j < n ? row[j] : -INFINITY;
    for (Real score : x)
        row_max = max(row_max, score);
    row_max = across_block(row_max, larger());
    for (Real &score : x)
        sum += score = two_to(score - row_max);
    Real share = 1 / across_block(sum, added());
    for (unsigned e = 0, j = threadIdx.x; e < HELD; e++, j += blockDim.x)
        if (j < n)
            row[j] = x[e] * share;
}

template <typename T> __global__ void write_scores(heads h, real<T> *scores)
{
    corner at = corner_of(h, 1);
    for (unsigned j0 = 0; j0 < h.n; j0 += KEYS) {
        real<T> s[4][4] = {};
        score_tile<T>(s, h, at, j0);
        FOR_MY (i, j, 4)
            if (at.i0 + my_row(i) < h.m && j0 + my_column(j) < h.n)
                scores[at.row(h, i) * h.n + j0 + my_column(j)] = s[i][j];
    }
}

template <typename T> __global__ void read_weights(heads h, const real<T> *all)
{
    __shared__ weights<T> w;
    corner at = corner_of(h, bands_of_columns(h));
    real<T> r[4][8] = {};
    for (unsigned j0 = 0; j0 < h.n; j0 += KEYS) {
        stage<KEYS>(
            w,
            matrix<real<T>>{all + (size_t)at.head * h.m * h.n, h.n, h.m, h.n},
            at.i0, j0);
        pv_tile<T>(r, w, h, at, j0);
    }
    store_tile<T>(r, h, at);
}

template <typename T>
static void three_kernels(const heads &h, bool held, bool softmax_alone)
{
    size_t rows = (size_t)h.count * h.m;
    size_t blocks = h.count * tiles_in(h.m, QUERIES);
    size_t warps = tiles_in(h.n, 32UL * HELD);
    auto *scores = (real<T> *)gpu_scratch(rows * h.n * sizeof(real<T>));
    write_scores<T><<<blocks, 128>>>(h, scores);
    if (softmax_alone)
        gpu_start();
    if (held && h.n <= 1024 * HELD)
        in_registers<<<rows, 32 * warps>>>(scores, h.n);
    else
        in_passes<<<rows, 32 * smaller(warps, 8)>>>(scores, h.n);
    if (softmax_alone)
        claim_seconds(gpu_stop());
    read_weights<T><<<blocks * bands_of_columns(h), 128>>>(h, scores);
}

static void unfused(struct job *job, bool held, bool softmax_alone)
{
    heads h = heads_of(job, GPU);
    with_type(h.precision, [&](auto zero) {
        three_kernels<decltype(zero)>(h, held, softmax_alone);
    });
}

// clang-format off
extern "C" void gpu_softmax_passes(job *j) { unfused(j, false, true); }
extern "C" void gpu_softmax(job *j) { unfused(j, true, true); }
extern "C" void gpu_three_kernels(job *j) { unfused(j, true, false); }
// clang-format on

extern "C" void gpu_copy_scores(struct job *job)
{
    size_t bytes = job->count * job->m * job->n * (job->each == 8 ? 8 : 4);
    size_t apart = tiles_in(bytes, 256) * 256;
    char *both = (char *)gpu_scratch(2 * apart);
    CUDA(cudaMemcpyAsync(both + apart, both, bytes, cudaMemcpyDeviceToDevice));
}
