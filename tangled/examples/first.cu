// Tangled from the chapter first-program; edit that.
#include <stdio.h>
#include <stdlib.h>

#define CHECK(call) check(call, __LINE__)

static void check(cudaError_t status, int line)
{
    if (status != cudaSuccess) {
        fprintf(stderr, "line %d: %s\n", line, cudaGetErrorString(status));
        exit(1);
    }
}

__global__ void add_multiple(float *y, float a, const float *x, size_t n)
{
    size_t me = (size_t)blockIdx.x * blockDim.x + threadIdx.x;
    size_t threads = (size_t)gridDim.x * blockDim.x;
    for (size_t i = me; i < n; i += threads)
        y[i] = a * x[i] + y[i];
}

int main(void)
{
    const size_t n = 1000000, bytes = n * sizeof(float);
    // make x and y on the host
    float *x = (float *)malloc(bytes), *y = (float *)malloc(bytes);
    if (!x || !y)
        abort();
    for (size_t i = 0; i < n; i++)
        x[i] = (float)i, y[i] = 1;
    // copy them to the device
    float *gpu_x = NULL, *gpu_y = NULL;
    CHECK(cudaMalloc(&gpu_x, bytes));
    CHECK(cudaMalloc(&gpu_y, bytes));
    CHECK(cudaMemcpy(gpu_x, x, bytes, cudaMemcpyHostToDevice));
    CHECK(cudaMemcpy(gpu_y, y, bytes, cudaMemcpyHostToDevice));
    // launch the kernel, and time it
    cudaEvent_t start = NULL, stop = NULL;
    CHECK(cudaEventCreate(&start));
    CHECK(cudaEventCreate(&stop));
    CHECK(cudaEventRecord(start));
    add_multiple<<<1024, 256>>>(gpu_y, 2, gpu_x, n);
    CHECK(cudaGetLastError());
    CHECK(cudaEventRecord(stop));
    CHECK(cudaEventSynchronize(stop));
    float milliseconds = 0;
    CHECK(cudaEventElapsedTime(&milliseconds, start, stop));
    // copy y back, and check it
    CHECK(cudaMemcpy(y, gpu_y, bytes, cudaMemcpyDeviceToHost));
    size_t wrong = 0;
    for (size_t i = 0; i < n; i++)
        wrong += y[i] != (float)(2 * i + 1);
    printf("%zu wrong of %zu, in %.3f ms\n", wrong, n, milliseconds);
    // free everything
    CHECK(cudaEventDestroy(start));
    CHECK(cudaEventDestroy(stop));
    CHECK(cudaFree(gpu_x));
    CHECK(cudaFree(gpu_y));
    free(x), free(y);
    return wrong != 0;
}
