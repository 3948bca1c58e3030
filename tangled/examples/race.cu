// Tangled from the chapter first-program; edit that.
#include <stdio.h>

__global__ void count(int *total)
{
    *total += 1;
}

int main(void)
{
    int *gpu_total = NULL, total = 0;
    cudaMalloc(&gpu_total, sizeof total);
    cudaMemset(gpu_total, 0, sizeof total);
    count<<<4, 256>>>(gpu_total);
    cudaMemcpy(&total, gpu_total, sizeof total, cudaMemcpyDeviceToHost);
    printf("%d\n", total);
}
