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
    cudaStream_t compute = NULL, copy = NULL;
    cudaMalloc(&gpu_x, 10 * sizeof(int));
    cudaMallocHost(&x, 10 * sizeof(int));
    cudaStreamCreate(&compute), cudaStreamCreate(&copy);
    squares<<<1, 32, 0, compute>>>(gpu_x, 10);
    cudaMemcpyAsync(x, gpu_x, 10 * sizeof(int), cudaMemcpyDeviceToHost, copy);
    cudaDeviceSynchronize();
    printf("%d\n", x[9]);
}
