#include "solve.h"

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

__global__ void by_rows(int rows, int columns, const float *x,
                        const float *gain, const float *dy, float *dx,
                        float *terms)
{
    size_t row = (blockIdx.x * blockDim.x + threadIdx.x) / 32;
    int lane = threadIdx.x % 32;
    if (row >= rows)
        return;
    x += row * columns, dy += row * columns, dx += row * columns;
    float mean = 0, variance = 0, mean_g = 0, mean_gz = 0;
    for (int j = lane; j < columns; j += 32)
        mean += x[j];
    mean = mean_of(mean, columns);
    for (int j = lane; j < columns; j += 32) {
        float centred = x[j] - mean, g = gain[j] * dy[j];
        variance += centred * centred, mean_g += g, mean_gz += g * centred;
    }
    float scale = rsqrtf(mean_of(variance, columns) + EPSILON);
    mean_g = mean_of(mean_g, columns);
    mean_gz = mean_of(mean_gz, columns) * scale;
    for (int j = lane; j < columns; j += 32) {
        float z = (x[j] - mean) * scale, given = dy[j];
        dx[j] = (gain[j] * given - mean_g - z * mean_gz) * scale;
        terms[row * columns + j] = given * z;
    }
}

enum { BAND = 32 }; // rows

__global__ void by_columns(int rows, int columns, const float *terms,
                           float *dgain)
{
    size_t first = (size_t)blockIdx.x * BAND;
    size_t j = blockIdx.y * blockDim.x + threadIdx.x;
    if (j >= columns)
        return;
    float sum = 0;
#pragma unroll
    for (int i = 0; i < BAND; i++)
        sum += first + i < rows ? terms[(first + i) * columns + j] : 0;
    atomicAdd(dgain + j, sum);
}

void solve(int rows, int columns, const float *x, const float *gain,
           const float *dy, float *dx, float *dgain, float *work)
{
    clear<<<1, 1024>>>(columns, dgain);
    by_rows<<<(rows + 7) / 8, 256>>>(rows, columns, x, gain, dy, dx, work);
    dim3 grid((rows + BAND - 1) / BAND, (columns + 127) / 128);
    by_columns<<<grid, 128>>>(rows, columns, work, dgain);
}
