#include "solve.h"

__global__ void pull(int n, const float4 *bodies, float3 *accelerations)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= n)
        return;
    float4 own = bodies[i];
    float3 sum = {0, 0, 0};
    for (int j = 0; j < n; j++) {
        float4 other = bodies[j];
        float x = other.x - own.x, y = other.y - own.y, z = other.z - own.z;
        float squared = SOFTENING + x * x + y * y + z * z;
        float strength = other.w / (squared * sqrtf(squared));
        sum.x += strength * x, sum.y += strength * y, sum.z += strength * z;
    }
    accelerations[i] = sum;
}

void solve(int n, const float *bodies, float *accelerations)
{
    pull<<<(n + 127) / 128, 128>>>(n, (const float4 *)bodies,
                                   (float3 *)accelerations);
}
