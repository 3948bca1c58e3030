// Tangled from the chapter first-program; edit that.
#include <stdio.h>

__global__ void add_one(int *x)
{
    x[threadIdx.x] += 1;
}

int main(void)
{
    int *gpu_x = NULL, x[4];
    cudaMalloc(&gpu_x, sizeof x);
    add_one<<<1, 4>>>(gpu_x);
    cudaMemcpy(x, gpu_x, sizeof x, cudaMemcpyDeviceToHost);
    printf("%d\n", x[3]);
}
