// Tangled from the chapter first-program; edit that.
#include <stdio.h>

__global__ void number(int *x)
{
    int i = (int)(blockIdx.x * blockDim.x + threadIdx.x);
    x[i] = i;
}

int main(void)
{
    int *gpu_x = NULL, last = 0;
    cudaMalloc(&gpu_x, 1000 * sizeof(int));
    number<<<4, 256>>>(gpu_x);
    cudaMemcpy(&last, gpu_x + 999, sizeof last, cudaMemcpyDeviceToHost);
    printf("%d\n", last);
}
