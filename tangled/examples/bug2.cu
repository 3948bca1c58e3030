// Tangled from the chapter first-program; edit that.
#include <stdio.h>

__global__ void squares(int *x, int n)
{
    int i = (int)(blockIdx.x * blockDim.x + threadIdx.x);
    if (i < n)
        x[i] = i * i;
}

int main(void)
{
    int *gpu_x = NULL, *x = NULL;
    cudaMalloc(&gpu_x, 10 * sizeof(int));
    cudaMallocHost(&x, 10 * sizeof(int));
    squares<<<1, 32>>>(gpu_x, 10);
    cudaMemcpyAsync(x, gpu_x, 10 * sizeof(int), cudaMemcpyDeviceToHost);
    printf("%d\n", x[9]);
}
