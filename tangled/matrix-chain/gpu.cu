// Tangled from the chapter matrix-chain; edit that.
#include "matrix-chain/factors.cuh"

static __global__ void naive_sum(int *sum, const int *a, const int *b, int p,
                                 int q)
{
    // find the element i, j of this thread, among q columns
    int across = (q + 31) / 32, x = threadIdx.x, y = threadIdx.y;
    int i = blockIdx.x / across * 32 + y, j = blockIdx.x % across * 32 + x;
    if (i < p && j < q)
        sum[i * q + j] = a[i * q + j] + b[j * p + i];
}

template <bool TURNED>
__global__ void naive(int *out, const int *left, const int *right, int p,
                      int depth, int q)
{
    // find the element i, j of this thread, among q columns
    int across = (q + 31) / 32, x = threadIdx.x, y = threadIdx.y;
    int i = blockIdx.x / across * 32 + y, j = blockIdx.x % across * 32 + x;
    if (i >= p || j >= q)
        return;
    int sum = 0;
    for (int k = 0; k < depth; k++)
        sum += left[i * depth + k] * right[TURNED ? j * depth + k : k * q + j];
    out[i * q + j] = sum;
}

template <bool TURNED>
__global__ void tiled(int *out, const int *left, const int *right, int p,
                      int depth, int q)
{
    __shared__ int of_left[32][32], of_right[32][33];
    // find the element i, j of this thread, among q columns
    int across = (q + 31) / 32, x = threadIdx.x, y = threadIdx.y;
    int i = blockIdx.x / across * 32 + y, j = blockIdx.x % across * 32 + x;
    int sum = 0;
    for (int k0 = 0; k0 < depth; k0 += 32) {
        of_left[y][x] = element(left, p, depth, i, k0 + x);
        if (TURNED)
            of_right[x][y] = element(right, q, depth, j - x + y, k0 + x);
        else
            of_right[y][x] = element(right, depth, q, k0 + y, j);
        __syncthreads();
        for (int k = 0; k < 32; k++)
            sum += of_left[y][k] * of_right[k][x];
        __syncthreads();
    }
    if (i < p && j < q)
        out[i * q + j] = sum;
}

static void launch(decltype(&naive<true>) kernel, int *out, const int *left,
                   const int *right, int p, int depth, int q)
{
    size_t blocks = tiles_in(p, 32) * tiles_in(q, 32);
    kernel<<<blocks, dim3(32, 32)>>>(out, left, right, p, depth, q);
}

static void run(struct job *job, bool in_tiles, bool from_left)
{
    int p = job->p, q = job->q, r = job->r, s = job->s;
    int *sum = (int *)gpu_scratch(sizeof(int) * 2 * LARGEST * LARGEST);
    int *middle = sum + job->p * job->q;
    auto plain = in_tiles ? tiled<false> : naive<false>;
    auto turned = in_tiles ? tiled<true> : naive<true>;
    // run the three stages
    run_stage(job, 1, [&] {
        int tiles = (int)(tiles_in(p, 32) * tiles_in(q, 32));
        if (in_tiles)
            launch_factors<int>(
                {{job->gpu_a, job->gpu_b, p, q, p, q, tiles, sum}, {}, {}});
        else
            naive_sum<<<tiles, dim3(32, 32)>>>(sum, job->gpu_a, job->gpu_b, p,
                                               q);
    });
    if (from_left) {
        run_stage(job, 2,
                  [&] { launch(plain, middle, sum, job->gpu_c, p, q, r); });
        run_stage(job, 3, [&] {
            launch(turned, job->gpu_x, middle, job->gpu_d, p, r, s);
        });
    } else {
        run_stage(job, 2, [&] {
            launch(turned, middle, job->gpu_c, job->gpu_d, q, r, s);
        });
        run_stage(job, 3,
                  [&] { launch(plain, job->gpu_x, sum, middle, p, q, s); });
    }
}

// clang-format off
extern "C" {
void gpu_naive(struct job *job) { run(job, false, true); }
void gpu_tiled(struct job *job) { run(job, true, true); }
void gpu_ordered(struct job *job) { run(job, true, left_first(job)); }
}
