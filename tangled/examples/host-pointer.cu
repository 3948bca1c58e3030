// Tangled from the chapter first-program; edit that.
#include <stdio.h>

__global__ void twice(int *x)
{
    x[threadIdx.x] *= 2;
}

int main(void)
{
    int x[4] = {1, 2, 3, 4};
    twice<<<1, 4>>>(x);
    cudaDeviceSynchronize();
    printf("%d\n", x[3]);
}
