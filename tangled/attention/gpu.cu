// Tangled from chapters/20-attention.nw; edit that file.
#include "attention/job.h"
#include "harness/launch.cuh"

template <int ROWS, int WIDTH, typename Slice>
static __device__ void stage(Slice &to, const double *from, size_t i0,
                             size_t rows, size_t j0, size_t columns)
{
    int me = threadIdx.y * 16 + threadIdx.x;
#pragma unroll
    for (int turn = 0; turn < ROWS * WIDTH / 128; turn++) {
        int i = (128 * turn + me) / WIDTH, j = me % WIDTH;
        bool inside = i0 + i < rows && j0 + j < columns;
        to[i][j] = inside ? from[(i0 + i) * columns + j0 + j] : 0;
    }
}

constexpr int QUERIES = 32, KEYS = 64, COLUMNS = 128, SLICE = 16;

static __global__ void fused(struct attention a, double scale)
{
    __shared__ double q[QUERIES][SLICE + 1], k[KEYS][SLICE + 1];
    __shared__ double weight[QUERIES][KEYS + 1], v[SLICE][COLUMNS];
    // find this block's queries and columns, and start their sums
    size_t across = (a.dv + COLUMNS - 1) / COLUMNS;
    size_t i0 = blockIdx.x / across * QUERIES,
           d0 = blockIdx.x % across * COLUMNS;
    int x = threadIdx.x, y = threadIdx.y;
    double r[4][8] = {}, sum[4] = {};
    double top[4] = {-INFINITY, -INFINITY, -INFINITY, -INFINITY};
    for (size_t j0 = 0; j0 < a.n; j0 += KEYS) {
        double s[4][4] = {};
        for (size_t t0 = 0; t0 < a.dk; t0 += SLICE) {
            stage<QUERIES, SLICE>(q, a.q, i0, a.m, t0, a.dk);
            stage<KEYS, SLICE>(k, a.k, j0, a.n, t0, a.dk);
            __syncthreads();
            // add a slice of the dot products to s
#pragma unroll
            for (int t = 0; t < SLICE; t++)
                for (int i = 0; i < 4; i++)
                    for (int j = 0; j < 4; j++)
                        s[i][j] += q[4 * y + i][t] * k[x + 16 * j][t];
            __syncthreads();
        }
        // turn s into weights, and shrink the sums
#pragma unroll
        for (int i = 0; i < 4; i++) {
            double new_top = top[i];
            for (int j = 0; j < 4; j++) {
                s[i][j] = j0 + (x + 16 * j) < a.n ? s[i][j] * scale : -INFINITY;
                new_top = fmax(new_top, s[i][j]);
            }
            for (int gap = 8; gap > 0; gap /= 2)
                new_top = fmax(new_top, __shfl_xor_sync(~0U, new_top, gap));
            double shrink = exp2(top[i] - new_top);
            top[i] = new_top, sum[i] *= shrink;
            for (int d = 0; d < 8; d++)
                r[i][d] *= shrink;
            for (int j = 0; j < 4; j++) {
                double e = exp2(s[i][j] - new_top);
                weight[4 * y + i][x + 16 * j] = e, sum[i] += e;
            }
        }
        for (int j1 = 0; j1 < KEYS && j0 + j1 < a.n; j1 += SLICE) {
            stage<SLICE, COLUMNS>(v, a.v, j0 + j1, a.n, d0, a.dv);
            __syncthreads();
            // add a slice of the weighted values to r
#pragma unroll
            for (int j = 0; j < SLICE; j++)
                for (int i = 0; i < 4; i++)
                    for (int d = 0; d < 8; d++)
                        r[i][d] += weight[4 * y + i][j1 + j] * v[j][x + 16 * d];
            __syncthreads();
        }
    }
    // store this thread's results
#pragma unroll
    for (int i = 0; i < 4; i++) {
        for (int gap = 8; gap > 0; gap /= 2)
            sum[i] += __shfl_xor_sync(~0U, sum[i], gap);
        for (int d = 0; d < 8; d++) {
            size_t row = i0 + (4 * y + i), column = d0 + (x + 16 * d);
            if (row < a.m && column < a.dv)
                a.r[row * a.dv + column] = r[i][d] / sum[i];
        }
    }
}

static void upload(struct job *job)
{
    const struct attention &a = job->whole;
    gpu_upload(job->gpu.q, a.q, a.m * a.dk * sizeof(double));
    gpu_upload(job->gpu.k, a.k, a.n * a.dk * sizeof(double));
    gpu_upload(job->gpu.v, a.v, a.n * a.dv * sizeof(double));
    CUDA(cudaDeviceSynchronize());
}

static void compute(struct job *job)
{
    const struct attention &a = job->gpu;
    size_t blocks = tiles_in(a.m, QUERIES) * tiles_in(a.dv, COLUMNS);
    fused<<<blocks, dim3(16, 8)>>>(a, base_two_scale(a.dk));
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
