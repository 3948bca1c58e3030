// Faults against the memory model, and the limits of a thread.
#include "../cases.h"
#include <cuda/atomic>

__global__ void hand_over(int *data, volatile int *flag, int *out)
{
    if (blockIdx.x == 0) {
        *data = 5; // blames reader_unfenced
        __threadfence();
        *flag = 1;
        return;
    }
    while (!*flag)
        continue;
    *out = *data; // blames reader_unfenced
}

// reports: no acquiring fence
CASE(reader_unfenced)
{
    int *out = zeroed(1);
    hand_over<<<2, 1>>>(zeroed(1), zeroed(1), out);
    show(out, 1);
}

__global__ void narrow_lock(int *lock, int *total)
{
    while (atomicCAS_block(lock, 0, 1)) // blames narrow_lock
        continue;
    __threadfence();
    ++*total;
    __threadfence();
    atomicExch(lock, 0);
}

// reports: the scope of one of them
CASE(narrow_lock)
{
    int *total = zeroed(1);
    narrow_lock<<<3, 1>>>(zeroed(1), total);
    show(total, 1);
}

__global__ void smooth(int *x)
{
    int t = threadIdx.x;
    x[t] = 2 * t; // blames stale_read_only
    __syncthreads();
    x[64 + t] = __ldg(x + 63 - t); // blames stale_read_only
}

// reports: read-only
CASE(stale_read_only)
{
    int *x = zeroed(128);
    smooth<<<1, 64>>>(x);
    show(x, 128);
}

__device__ __noinline__ int ways(int n, const int *steps)
{
    if (n < 2)
        return 1;
    int below = ways(n - 1, steps); // blames deep_recursion
    return below * steps[n] % 7 + steps[n - 1];
}

__global__ void climb(int n, const int *steps, int *out)
{
    *out = ways(n, steps);
}

// reports: cudaLimitStackSize
CASE(deep_recursion)
{
    int *out = zeroed(1);
    climb<<<1, 1>>>(400, upload(numbers(401)), out);
    show(out, 1);
}

__global__ void far_corner(char *image, int side)
{
    int row = side - 1;
    image[row * side + threadIdx.x] = 1; // blames overflowed_index
}

// reports: overflowed
CASE(overflowed_index)
{
    char *image = zeroed<char>(64);
    far_corner<<<1, 1>>>(image, 50000);
    show(image, 1);
}

static __device__ __forceinline__ int element(const int *x, int i)
{
    return x[i]; // blames inlined_helper
}

__global__ void shifted(const int *x, int *out)
{
    out[threadIdx.x] = element(x, threadIdx.x + 1); // blames inlined_helper
}

// reports: called from
CASE(inlined_helper)
{
    int *out = zeroed(32);
    shifted<<<1, 32>>>(zeroed(32), out);
    show(out, 32);
}

__global__ void doubled(const int *x, int *out)
{
    out[threadIdx.x] = 2 * x[threadIdx.x]; // blames pinned_unset, staged_unset
}

// reports: uninitialised
CASE(pinned_unset)
{
    int *host, *out = zeroed(32);
    cudaMallocHost(&host, 32 * sizeof(int)); // blames pinned_unset
    memset(host, 0, 32);
    doubled<<<1, 32>>>(host, out);
    show(out, 32);
}

// reports: uninitialised
CASE(staged_unset)
{
    int *host, *x = zeroed(32), *out = zeroed(32);
    cudaMallocHost(&host, 32 * sizeof(int));
    cudaMemcpy(x, host, 32 * sizeof(int), cudaMemcpyHostToDevice);
    doubled<<<1, 32>>>(x, out);
    show(out, 32);
}

__global__ void bytes_across(unsigned char *x)
{
    __shared__ unsigned char row[64];
    row[threadIdx.x] = x[threadIdx.x];     // blames neighbouring_bytes
    x[threadIdx.x] = row[threadIdx.x ^ 1]; // blames neighbouring_bytes
}

// reports: race
CASE(neighbouring_bytes)
{
    auto *x = upload(numbers<unsigned char>(64));
    bytes_across<<<1, 64>>>(x);
    show(x, 64);
}
