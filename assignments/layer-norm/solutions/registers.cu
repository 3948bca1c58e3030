#include "solve.h"
#include <algorithm>

__global__ void clear(int columns, float *dgain)
{
    if (threadIdx.x < columns)
        dgain[threadIdx.x] = 0;
}

__device__ float mean_of(float x, int columns)
{
    for (int gap = 16; gap > 0; gap /= 2)
        x += __shfl_xor_sync(~0U, x, gap);
    return x / columns;
}

enum { WARPS = 8 };

// A lane has every 32nd column, and HELD of them.
template <int HELD>
__global__ void __launch_bounds__(32 * WARPS)
    by_rows(int rows, int columns, const float *__restrict__ x,
            const float *__restrict__ gain, const float *__restrict__ dy,
            float *__restrict__ dx, float *dgain)
{
    __shared__ float of_warp[WARPS][32 * HELD];
    int lane = threadIdx.x % 32, warp = threadIdx.x / 32, left = columns - lane;
    float sums[HELD] = {}, gains[HELD];
#pragma unroll
    for (int e = 0; e < HELD; e++)
        gains[e] = 32 * e < left ? gain[lane + 32 * e] : 0;
    for (size_t row = blockIdx.x * WARPS + warp; row < rows;
         row += (size_t)gridDim.x * WARPS) {
        size_t at = row * columns + lane;
        float z[HELD], given[HELD], mean = 0, variance = 0, mean_g = 0,
                                    mean_gz = 0;
#pragma unroll
        for (int e = 0; e < HELD; e++) {
            mean += z[e] = 32 * e < left ? x[at + 32L * e] : 0;
            given[e] = 32 * e < left ? dy[at + 32L * e] : 0;
        }
        mean = mean_of(mean, columns);
#pragma unroll
        for (int e = 0; e < HELD; e++) {
            z[e] = 32 * e < left ? z[e] - mean : 0;
            variance += z[e] * z[e];
            mean_g += gains[e] * given[e],
                mean_gz += gains[e] * given[e] * z[e];
        }
        float scale = rsqrtf(mean_of(variance, columns) + EPSILON);
        mean_g = mean_of(mean_g, columns);
        mean_gz = mean_of(mean_gz, columns) * scale;
#pragma unroll
        for (int e = 0; e < HELD; e++) {
            sums[e] += given[e] * (z[e] *= scale);
            if (32 * e < left)
                dx[at + 32L * e] =
                    (gains[e] * given[e] - mean_g - z[e] * mean_gz) * scale;
        }
    }
#pragma unroll
    for (int e = 0; e < HELD; e++)
        of_warp[warp][lane + 32 * e] = sums[e];
    __syncthreads();
    for (int j = threadIdx.x; j < columns; j += blockDim.x) {
        float sum = 0;
        for (int w = 0; w < WARPS; w++)
            sum += of_warp[w][j];
        atomicAdd(dgain + j, sum);
    }
}

void solve(int rows, int columns, const float *x, const float *gain,
           const float *dy, float *dx, float *dgain, float *)
{
    auto *kernel = columns <= 512 ? by_rows<16> : by_rows<32>;
    clear<<<1, 1024>>>(columns, dgain);
    kernel<<<std::min(256, (rows + WARPS - 1) / WARPS), 32 * WARPS>>>(
        rows, columns, x, gain, dy, dx, dgain);
}
