// Many blocks, but of one thread each.
#include "solve.h"

__global__ void pull(int n, const float4 *bodies, float3 *accelerations)
{
    float4 own = bodies[blockIdx.x];
    float3 sum = {0, 0, 0};
#pragma unroll 8
    for (int j = 0; j < n; j++) {
        float4 other = bodies[j];
        float x = other.x - own.x, y = other.y - own.y, z = other.z - own.z;
        float near = rsqrtf(SOFTENING + x * x + y * y + z * z);
        float strength = other.w * near * near * near;
        sum.x += strength * x, sum.y += strength * y, sum.z += strength * z;
    }
    accelerations[blockIdx.x] = sum;
}

void solve(int n, const float *bodies, float *accelerations)
{
    pull<<<n, 1>>>(n, (const float4 *)bodies, (float3 *)accelerations);
}
