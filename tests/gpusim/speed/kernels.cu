// Kernels of many kinds, for timing the simulator with compare.py. No launch
// repeats another, so every one is interpreted.
#include "../cases.h"
#include <cub/device/device_radix_sort.cuh>
#include <mma.h>

#define INDEX (int)(blockIdx.x * blockDim.x + threadIdx.x)
constexpr unsigned ALL = 0xffffffff;

template <class T = float> T *input(int n)
{
    auto some = numbers<T>(n < 65536 ? n : 65536);
    T *device = unwritten<T>(n);
    for (int at = 0; at < n; at += 65536)
        OK(cudaMemcpy(device + at, some.data(),
                      std::min(n - at, 65536) * sizeof(T),
                      cudaMemcpyHostToDevice));
    return device;
}

template <class T> void finish(const T *result)
{
    printf("%g\n", (double)download(result, 1)[0]);
}

__global__ void saxpy(float a, const float *x, float *y, int n)
{
    if (INDEX < n)
        y[INDEX] += a * x[INDEX];
}

CASE(saxpy)
{
    int n = 1 << 22;
    float *x = input(n), *y = input(n);
    for (int i = 0; i < 4; i++)
        saxpy<<<n / 256, 256>>>(2, x, y, n);
    finish(y);
}

__global__ void naive(const float *a, const float *b, float *c, int n)
{
    int row = 16 * blockIdx.y + threadIdx.y,
        column = 16 * blockIdx.x + threadIdx.x;
    float sum = 0;
    for (int k = 0; k < n; k++)
        sum += a[row * n + k] * b[k * n + column];
    c[row * n + column] = sum;
}

__global__ void tiled(const float *a, const float *b, float *c, int n)
{
    __shared__ float of_a[16][16], of_b[16][16];
    int x = threadIdx.x, y = threadIdx.y, row = 16 * blockIdx.y + y,
        column = 16 * blockIdx.x + x;
    float sum = 0;
    for (int start = 0; start < n; start += 16) {
        of_a[y][x] = a[row * n + start + x],
        of_b[y][x] = b[(start + y) * n + column];
        __syncthreads();
        for (int k = 0; k < 16; k++)
            sum += of_a[y][k] * of_b[k][x];
        __syncthreads();
    }
    c[row * n + column] = sum;
}

__global__ void in_registers(const float *a, const float *b, float *c, int n)
{
    __shared__ float4 of_a[16][16], of_b[16][16];
    int x = threadIdx.x, y = threadIdx.y, row = 64 * blockIdx.y,
        column = 64 * blockIdx.x;
    float sums[4][4] = {};
    for (int start = 0; start < n; start += 16) {
        of_a[y][x] = *(const float4 *)&a[(start + y) * n + row + 4 * x];
        of_b[y][x] = *(const float4 *)&b[(start + y) * n + column + 4 * x];
        __syncthreads();
        for (int k = 0; k < 16; k++) {
            float4 p = of_a[k][y], q = of_b[k][x];
            float u[] = {p.x, p.y, p.z, p.w}, v[] = {q.x, q.y, q.z, q.w};
            for (int i = 0; i < 16; i++)
                sums[i / 4][i % 4] += u[i / 4] * v[i % 4];
        }
        __syncthreads();
    }
    for (int i = 0; i < 16; i++)
        c[(row + 4 * y + i / 4) * n + column + 4 * x + i % 4] =
            sums[i / 4][i % 4];
}

template <class Kernel> void multiply(Kernel kernel, int n, int tile)
{
    float *c = unwritten<float>((size_t)n * n);
    kernel<<<dim3(n / tile, n / tile), dim3(16, 16)>>>(input(n * n),
                                                       input(n * n), c, n);
    finish(c);
}

CASE(naive_product)
{
    multiply(naive, 448, 16);
}

CASE(tiled_product)
{
    multiply(tiled, 448, 16);
}

CASE(register_product)
{
    multiply(in_registers, 768, 64);
}

__global__ void on_tensor_cores(const half *a, const half *b, float *c, int n)
{
    using namespace nvcuda::wmma;
    fragment<matrix_a, 16, 16, 16, half, row_major> of_a;
    fragment<matrix_b, 16, 16, 16, half, row_major> of_b;
    fragment<accumulator, 16, 16, 16, float> sums;
    size_t row = 16UL * blockIdx.y, column = 16UL * blockIdx.x;
    fill_fragment(sums, 0);
    for (size_t k = 0; k < n; k += 16) {
        load_matrix_sync(of_a, a + row * n + k, n);
        load_matrix_sync(of_b, b + k * n + column, n);
        mma_sync(sums, of_a, of_b, sums);
    }
    store_matrix_sync(c + row * n + column, sums, n, mem_row_major);
}

CASE(tensor_product)
{
    int n = 512;
    float *c = unwritten<float>((size_t)n * n);
    on_tensor_cores<<<dim3(n / 16, n / 16), 32>>>(input<half>(n * n),
                                                  input<half>(n * n), c, n);
    finish(c);
}

__global__ void transpose(const float *in, float *out, int n)
{
    __shared__ float tile[32][33];
    int x = threadIdx.x, row = 32 * blockIdx.y, column = 32 * blockIdx.x;
    for (int y = threadIdx.y; y < 32; y += 8)
        tile[y][x] = in[(row + y) * n + column + x];
    __syncthreads();
    for (int y = threadIdx.y; y < 32; y += 8)
        out[(column + y) * n + row + x] = tile[x][y];
}

CASE(transpose)
{
    int n = 2048;
    float *a = input(n * n), *b = unwritten<float>((size_t)n * n);
    for (int i = 0; i < 3; i++, std::swap(a, b))
        transpose<<<dim3(n / 32, n / 32), dim3(32, 8)>>>(a, b, n);
    finish(a);
}

__global__ void tree_sum(const float *x, float *sums)
{
    __shared__ float part[256];
    int t = threadIdx.x;
    part[t] = x[INDEX];
    for (int half = 128; half; half /= 2) {
        __syncthreads();
        if (t < half)
            part[t] += part[t + half];
    }
    if (t == 0)
        sums[blockIdx.x] = part[0];
}

CASE(reduction)
{
    int n = 1 << 23;
    float *sums = unwritten<float>(n / 256);
    tree_sum<<<n / 256, 256>>>(input(n), sums);
    finish(sums);
}

__global__ void scan(int *x)
{
    __shared__ int sums[2][256];
    int t = threadIdx.x, from = 0;
    sums[0][t] = x[INDEX];
    for (int gap = 1; gap < 256; gap *= 2, from ^= 1) {
        __syncthreads();
        sums[!from][t] = sums[from][t] + (t >= gap ? sums[from][t - gap] : 0);
    }
    x[INDEX] = sums[from][t];
}

CASE(scan)
{
    int n = 1 << 22, *x = input<int>(n);
    scan<<<n / 256, 256>>>(x);
    finish(x);
}

__global__ void softmax(float *x, int width)
{
    float *row = x + (size_t)blockIdx.x * width, most = -INFINITY, sum = 0;
    for (int i = threadIdx.x; i < width; i += 32)
        most = fmaxf(most, row[i]);
    for (int bit = 16; bit; bit /= 2)
        most = fmaxf(most, __shfl_xor_sync(ALL, most, bit));
    for (int i = threadIdx.x; i < width; i += 32)
        sum += expf(0.1f * (row[i] - most));
    for (int bit = 16; bit; bit /= 2)
        sum += __shfl_xor_sync(ALL, sum, bit);
    for (int i = threadIdx.x; i < width; i += 32)
        row[i] = expf(0.1f * (row[i] - most)) / sum;
}

CASE(softmax)
{
    float *x = input(16384 * 256);
    softmax<<<16384, 32>>>(x, 256);
    finish(x);
}

__global__ void histogram(const unsigned char *x, int *bins, int n)
{
    __shared__ int own[256];
    own[threadIdx.x] = 0;
    __syncthreads();
    for (int i = INDEX; i < n; i += gridDim.x * blockDim.x)
        atomicAdd(own + x[i], 1);
    __syncthreads();
    atomicAdd(bins + threadIdx.x, own[threadIdx.x]);
}

CASE(histogram)
{
    int n = 1 << 24, *bins = zeroed(256);
    histogram<<<256, 256>>>(input<unsigned char>(n), bins, n);
    finish(bins);
}

__global__ void relax(const double *u, double *v, int n)
{
    int x = 32 * blockIdx.x + threadIdx.x, y = 8 * blockIdx.y + threadIdx.y,
        i = y * n + x;
    if (x > 0 && y > 0 && x < n - 1 && y < n - 1)
        v[i] = (u[i - 1] + u[i + 1] + u[i - n] + u[i + n]) / 4;
}

CASE(stencil)
{
    int n = 1024;
    double *u = input<double>(n * n), *v = input<double>(n * n);
    for (int i = 0; i < 6; i++, std::swap(u, v))
        relax<<<dim3(n / 32, n / 8), dim3(32, 8)>>>(u, v, n);
    finish(u);
}

__global__ void mandelbrot(int *turns, int n)
{
    int row = INDEX / n, t = 0;
    float a = 3.f * (INDEX % n) / n - 2, b = 2.f * row / n - 1, x = 0, y = 0;
    for (; t < 300 && x * x + y * y < 4; t++) {
        float next = x * x - y * y + a;
        y = 2 * x * y + b, x = next;
    }
    turns[INDEX] = t;
}

CASE(mandelbrot)
{
    int n = 1024, *turns = unwritten((size_t)n * n);
    mandelbrot<<<n * n / 256, 256>>>(turns, n);
    finish(turns);
}

__global__ void attract(const float4 *bodies, float *pull, int n)
{
    float4 me = bodies[INDEX];
    float sum = 0;
    for (int j = 0; j < n; j++) {
        float4 other = bodies[j];
        float x = other.x - me.x, y = other.y - me.y, z = other.z - me.z;
        float near = rsqrtf(x * x + y * y + z * z + 1);
        sum += x * other.w * near * near * near;
    }
    pull[INDEX] = sum;
}

CASE(bodies)
{
    int n = 6144;
    float *pull = unwritten<float>(n);
    attract<<<n / 256, 256>>>((float4 *)input(4 * n), pull, n);
    finish(pull);
}

__global__ void sparse(const float *values, const int *columns, const float *x,
                       float *y, int n)
{
    float sum = 0;
    for (int i = 16 * INDEX; i < 16 * INDEX + 16; i++)
        sum += values[i] * x[(columns[i] * 2477 + INDEX) % n];
    y[INDEX] = sum;
}

CASE(sparse)
{
    int n = 1 << 18;
    float *values = input(16 * n), *x = input(n), *y = unwritten<float>(n);
    int *columns = input<int>(16 * n);
    for (int i = 0; i < 6; i++, std::swap(x, y))
        sparse<<<n / 256, 256>>>(values, columns, x, y, n);
    finish(x);
}

CASE(cub_sort)
{
    int n = 1 << 19, *in = input<int>(n), *out = unwritten(n);
    size_t bytes = 0;
    OK(cub::DeviceRadixSort::SortKeys(nullptr, bytes, in, out, n));
    OK(cub::DeviceRadixSort::SortKeys(unwritten<char>(bytes), bytes, in, out,
                                      n));
    finish(out);
}
