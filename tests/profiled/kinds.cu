// One kernel for each thing that a profile should notice. The argument names it.
#include <cstdio>
#include <cstring>

#define ME (blockIdx.x * blockDim.x + threadIdx.x)

__global__ void strided(float *y, const float *x, size_t stride)
{
    float value = x[ME * stride]; // the load
    y[ME] = value;                // the store
}

__global__ void banked(float *y, const float *x)
{
    __shared__ float tile[32][32];
    for (unsigned i = threadIdx.x / 32; i < 32; i += 8)
        tile[i][threadIdx.x % 32] = x[i]; // by rows
    __syncthreads();
    float sum = 0;
    for (unsigned n = 0; n < 64; n++)
        sum += tile[threadIdx.x % 32][(n + blockIdx.x) % 32]; // by columns
    y[ME] = sum;
}

__global__ void contended(float *y, const float *x)
{
    atomicAdd(y, x[ME]); // one word
}

template <typename T> __global__ void computing(float *y, const float *x)
{
    T a = x[ME], sum = 0;
    if (threadIdx.x % 4 == 0)
        for (int n = 0; n < 512; n++)
            sum = sum * a + 1; // a quarter
    y[ME] = (float)sum;
}

__global__ void lonely(float *y, const float *x)
{
    unsigned at = 0;
    for (int n = 0; n < 500; n++)
        at += 64 + (unsigned)x[at];
    *y = (float)at;
}

__global__ void rereading(float *y, const float *x)
{
    float sum = 0;
    for (unsigned n = 0; n < 32; n++)
        sum += x[(ME * 40503 + n * 9973) % (1 << 18)];
    y[ME] = sum;
}

int main(int argc, char **argv)
{
    const size_t n = 1 << 23;
    float *x, *y;
    cudaMalloc(&x, n * sizeof *x), cudaMemset(x, 0, n * sizeof *x);
    cudaMalloc(&y, n * sizeof *y), cudaMemset(y, 0, n * sizeof *y);
    auto is = [&](const char *name) {
        return argc > 1 && strcmp(argv[1], name) == 0;
    };
    if (is("strided"))
        strided<<<4096, 256>>>(y, x, 8);
    if (is("small"))
        for (int launch = 0; launch < 3; launch++)
            strided<<<2, 32>>>(y, x, 1);
    if (is("banked"))
        banked<<<264, 256>>>(y, x);
    if (is("contended"))
        contended<<<256, 256>>>(y, x);
    if (is("doubles"))
        computing<double><<<2112, 256>>>(y, x);
    if (is("lonely"))
        lonely<<<1, 1>>>(y, x);
    if (is("rereading"))
        rereading<<<528, 256>>>(y, x);
    cudaDeviceSynchronize();
    puts("done");
    return 7;
}
