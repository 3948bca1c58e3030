#include "solve.h"

__global__ void clear(int columns, float *dgain)
{
    if (threadIdx.x < columns)
        dgain[threadIdx.x] = 0;
}

__global__ void by_rows(int rows, int columns, const float *x,
                        const float *gain, const float *dy, float *dx,
                        float *dgain)
{
    size_t row = blockIdx.x * blockDim.x + threadIdx.x;
    if (row >= rows)
        return;
    x += row * columns, dy += row * columns, dx += row * columns;
    float mean = 0, variance = 0, mean_g = 0, mean_gz = 0;
    for (int j = 0; j < columns; j++)
        mean += x[j];
    mean /= columns;
    for (int j = 0; j < columns; j++)
        variance += (x[j] - mean) * (x[j] - mean);
    float scale = rsqrtf(variance / columns + EPSILON);
    for (int j = 0; j < columns; j++) {
        mean_g += gain[j] * dy[j];
        mean_gz += gain[j] * dy[j] * (x[j] - mean) * scale;
    }
    mean_g /= columns, mean_gz /= columns;
    for (int j = 0; j < columns; j++) {
        float z = (x[j] - mean) * scale;
        dx[j] = (gain[j] * dy[j] - mean_g - z * mean_gz) * scale;
        atomicAdd(dgain + j, dy[j] * z);
    }
}

void solve(int rows, int columns, const float *x, const float *gain,
           const float *dy, float *dx, float *dgain, float *)
{
    clear<<<1, 1024>>>(columns, dgain);
    by_rows<<<(rows + 255) / 256, 256>>>(rows, columns, x, gain, dy, dx, dgain);
}
