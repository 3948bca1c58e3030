// Kernels that launch kernels.
// Needs CUDA 12.4. Options: -rdc=true
#include "../cases.h"
#include <numeric>

// Sums its range into the first element, by halves.
__global__ void join(int *x, int half)
{
    x[0] += x[half];
}

__global__ void sum(int *x, int n)
{
    if (n == 1)
        return;
    for (int part = 0; part < 2; part++) {
        cudaStream_t s;
        cudaStreamCreateWithFlags(&s, cudaStreamNonBlocking);
        sum<<<1, 1, 0, s>>>(x + part * (n / 2L), part ? n - n / 2 : n / 2);
        cudaStreamDestroy(s);
    }
    join<<<1, 1, 0, cudaStreamTailLaunch>>>(x, n / 2);
}

CASE(recursion_with_tail_launches)
{
    auto x = numbers(37);
    int *d = upload(x);
    sum<<<1, 1>>>(d, 37);
    EXPECT(download(d, 1)[0] == std::accumulate(x.begin(), x.end(), 0));
}

struct Row {
    int *start;
    short factor;
};

__global__ void scale(Row row)
{
    row.start[32 * blockIdx.x + threadIdx.x] *= row.factor;
}

__global__ void fill_rows(int *x)
{
    int *row = x + 64L * threadIdx.x;
    for (int i = 0; i < 64; i++)
        row[i] = i;
    scale<<<2, 32>>>(Row{row, short(threadIdx.x)});
    if (cudaGetLastError() != cudaSuccess)
        __trap();
}

CASE(a_child_for_each_thread)
{
    int *x = unwritten(5 * 64UL);
    fill_rows<<<1, 5>>>(x);
    auto got = download(x, 5 * 64UL);
    for (int i = 0; i < 5 * 64; i++)
        EXPECT(got[i] == i % 64 * (i / 64));
}
