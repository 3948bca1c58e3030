// A thread for each pair, with nothing summed before it goes to memory.
#include "solve.h"

__global__ void pull(int n, const float4 *bodies, float *accelerations)
{
    int i = blockIdx.y, j = blockIdx.x * blockDim.x + threadIdx.x;
    if (j >= n)
        return;
    float4 own = bodies[i], other = bodies[j];
    float d[] = {other.x - own.x, other.y - own.y, other.z - own.z};
    float near = rsqrtf(SOFTENING + d[0] * d[0] + d[1] * d[1] + d[2] * d[2]);
    for (int t = 0; t < 3; t++)
        atomicAdd(accelerations + 3L * i + t,
                  other.w * near * near * near * d[t]);
}

void solve(int n, const float *bodies, float *accelerations)
{
    cudaMemsetAsync(accelerations, 0, 3L * n * sizeof(float));
    pull<<<dim3((n + 255) / 256, n), 256>>>(n, (const float4 *)bodies,
                                            accelerations);
}
