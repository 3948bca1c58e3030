#include "solve.h"

__global__ void pull(int n, const float4 *bodies, float3 *accelerations)
{
    int i = (blockIdx.x * blockDim.x + threadIdx.x) / 32,
        lane = threadIdx.x % 32;
    if (i >= n)
        return;
    float4 own = bodies[i];
    float3 sum = {0, 0, 0};
#pragma unroll 8
    for (int j = lane; j < n; j += 32) {
        float4 other = bodies[j];
        float x = other.x - own.x, y = other.y - own.y, z = other.z - own.z;
        float near = rsqrtf(SOFTENING + x * x + y * y + z * z);
        float strength = other.w * near * near * near;
        sum.x += strength * x, sum.y += strength * y, sum.z += strength * z;
    }
    for (int gap = 16; gap > 0; gap /= 2) {
        sum.x += __shfl_down_sync(~0U, sum.x, gap);
        sum.y += __shfl_down_sync(~0U, sum.y, gap);
        sum.z += __shfl_down_sync(~0U, sum.z, gap);
    }
    if (lane == 0)
        accelerations[i] = sum;
}

void solve(int n, const float *bodies, float *accelerations)
{
    pull<<<(n + 3) / 4, 128>>>(n, (const float4 *)bodies,
                               (float3 *)accelerations);
}
