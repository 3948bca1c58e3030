// Tangled from the chapter first-program; edit that.
#include <stdio.h>

__global__ void fill(int *x)
{
    x[threadIdx.x] = 7;
}

int main(void)
{
    int *gpu_x = NULL, first = 0;
    cudaMalloc(&gpu_x, 2000 * sizeof(int));
    cudaMemset(gpu_x, 0, 2000 * sizeof(int));
    fill<<<1, 2000>>>(gpu_x);
    cudaMemcpy(&first, gpu_x, sizeof first, cudaMemcpyDeviceToHost);
    printf("%d\n", first);
}
