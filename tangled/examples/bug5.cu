// Tangled from the chapter first-program; edit that.
#include <stdio.h>

__global__ void differences(int *y, const int *x, unsigned n)
{
    unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i > 0 && i < n)
        y[i] = x[i] - x[i - 1];
}

int main(void)
{
    int *gpu_x = NULL, *gpu_y = NULL, x[1000];
    for (int i = 0; i < 1000; i++)
        x[i] = i;
    cudaMalloc(&gpu_x, sizeof x);
    gpu_y = gpu_x;
    cudaMemcpy(gpu_x, x, sizeof x, cudaMemcpyHostToDevice);
    differences<<<4, 256>>>(gpu_y, gpu_x, 1000);
    cudaMemcpy(x, gpu_y + 1, 999 * sizeof(int), cudaMemcpyDeviceToHost);
    printf("%d\n", x[998]);
}
