// Two GPUs, or one twice over where there is no second.
// Options: --gpus 2
#include "../cases.h"

__device__ int own = 3;

__global__ void add_own(const int *x, int *y)
{
    y[threadIdx.x] = x[threadIdx.x] + own;
}

static int last_device()
{
    int count;
    OK(cudaGetDeviceCount(&count));
    return count > 1;
}

CASE(peer_copy)
{
    int *first = zeroed(8), other = last_device(), ten = 10;
    add_own<<<1, 8>>>(first, first);
    OK(cudaSetDevice(other));
    int *second = unwritten(8);
    OK(cudaMemcpyToSymbol(own, &ten, sizeof ten));
    OK(cudaMemcpyPeer(second, other, first, 0, 8 * sizeof(int)));
    add_own<<<1, 8>>>(second, second);
    EXPECT(download(second, 8) == std::vector<int>(8, 13));
    OK(cudaSetDevice(0));
    add_own<<<1, 8>>>(first, first);
    EXPECT(download(first, 8) == std::vector<int>(8, other ? 6 : 13));
}

CASE(peer_access_after_an_event)
{
    int *first = zeroed(8), other = last_device();
    cudaEvent_t ready;
    OK(cudaEventCreate(&ready));
    add_own<<<1, 8>>>(first, first);
    OK(cudaEventRecord(ready));
    OK(cudaSetDevice(other));
    if (other)
        OK(cudaDeviceEnablePeerAccess(0, 0));
    int *second = unwritten(8);
    OK(cudaStreamWaitEvent(nullptr, ready));
    add_own<<<1, 8>>>(first, second);
    EXPECT(download(second, 8) == std::vector<int>(8, 6));
}

CASE(a_reset_starts_the_variables_again)
{
    int ten = 10;
    OK(cudaMemcpyToSymbol(own, &ten, sizeof ten));
    OK(cudaDeviceReset());
    int *x = zeroed(8);
    add_own<<<1, 8>>>(x, x);
    EXPECT(download(x, 8) == std::vector<int>(8, 3));
}
