// Tangled from the chapter first-program; edit that.
#include <stdio.h>

__global__ void add_one(int *x, unsigned n)
{
    unsigned me = blockIdx.x * blockDim.x + threadIdx.x;
    for (unsigned i = me; i < n; i += blockDim.x)
        x[i] += 1;
}

int main(void)
{
    int *gpu_x = NULL, x[1000] = {0};
    cudaMalloc(&gpu_x, sizeof x);
    cudaMemcpy(gpu_x, x, sizeof x, cudaMemcpyHostToDevice);
    add_one<<<2, 64>>>(gpu_x, 1000);
    cudaMemcpy(x, gpu_x, sizeof x, cudaMemcpyDeviceToHost);
    printf("%d\n", x[999]);
}
