// Tangled from the chapter machine; edit that.
// One block passes a number to another, and gets the ordering wrong.
#include <cuda/atomic>
#include <stdio.h>

__device__ int data[2], flag;

__global__ void pass()
{
    cuda::atomic_ref<int, cuda::thread_scope_device> ready(flag);
    if (blockIdx.x == 0) {
        __nanosleep(100000); // let the reader start first
        data[1] = 42;
        ready.store(1, cuda::memory_order_relaxed);
    } else {
        int beside = data[0]; // this brings data[1] into L1 too
        while (ready.load(cuda::memory_order_relaxed) == beside)
            continue;
        printf("%d\n", data[1]);
    }
}

int main(void)
{
    pass<<<2, 1>>>();
    cudaDeviceSynchronize();
}
