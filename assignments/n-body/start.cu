#include "solve.h"

__global__ void pull(int n, const float *bodies, float *accelerations)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= n)
        return;
    double sum[3] = {0, 0, 0};
    for (int j = 0; j < n; j++) {
        double d[3], squared = SOFTENING;
        for (int t = 0; t < 3; t++) {
            d[t] = bodies[4 * j + t] - bodies[4 * i + t];
            squared += d[t] * d[t];
        }
        for (int t = 0; t < 3; t++)
            sum[t] += bodies[4 * j + 3] * d[t] / (squared * sqrt(squared));
    }
    for (int t = 0; t < 3; t++)
        accelerations[3 * i + t] = (float)sum[t];
}

void solve(int n, const float *bodies, float *accelerations)
{
    pull<<<(n + 255) / 256, 256>>>(n, bodies, accelerations);
}
