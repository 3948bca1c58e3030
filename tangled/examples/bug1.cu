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
    int n = 100, *gpu_x = NULL, x[10];
    cudaMalloc(&gpu_x, n);
    squares<<<1, 128>>>(gpu_x, n);
    cudaMemcpy(x, gpu_x, sizeof x, cudaMemcpyDeviceToHost);
    printf("%d\n", x[9]);
}
