// Tangled from the chapter masked-matmul; edit that.
#include "harness/cublas.cuh"
#include "masked-matmul/table.cuh"

static __global__ void widen(float4 *to, const uchar4 *from, size_t quads)
{
    size_t e = (size_t)blockIdx.x * blockDim.x + threadIdx.x;
    if (e < quads) {
        uchar4 v = from[e];
        to[e] = make_float4(v.x != 0, v.y != 0, v.z != 0, v.w != 0);
    }
}

extern "C" void gpu_cublas(struct job *job)
{
    const arrays g = on_gpu(job);
    size_t width = g.k * g.k, quads = tiles_in(g.m * g.n, 4);
    float *wide =
        (float *)gpu_scratch((4 * quads + g.n * width) * sizeof(float));
    float *table = wide + 4 * quads;
    make_table(table, g, g.n, width);
    widen<<<tiles_in(quads, 256), 256>>>((float4 *)wide, (uchar4 *)g.x, quads);
    cublas_by_rows(g.y, wide, table, (int)g.m, (int)g.n, (int)width);
}

static __global__ void widen_to_bfloat16(uint2 *to, const unsigned *from,
                                         size_t quads)
{
    size_t first = blockIdx.x * (size_t)1024 + threadIdx.x;
    unsigned set[4];
    for (size_t e = 0; e < 4; e++)
        set[e] = __vcmpne4(from[min(first + 256 * e, quads - 1)], 0);
    for (size_t e = 0; e < 4 && first + 256 * e < quads; e++)
        to[first + 256 * e] = {__byte_perm(set[e], 0, 0x1100) & 0x3f803f80,
                               __byte_perm(set[e], 0, 0x3322) & 0x3f803f80};
}

static __global__ void cut_table(uint16_t *parts, arrays g, size_t width)
{
    size_t e = (size_t)blockIdx.x * blockDim.x + threadIdx.x;
    size_t q = e / width, j = e % width;
    if (q >= g.n)
        return;
    float rest = g.a[j / g.k * g.n + q] * g.b[q * g.k + j % g.k];
    for (size_t part = 0; part < 3; part++) {
        parts[(3 * q + part) * width + j] = __float_as_uint(rest) >> 16;
        rest -= __uint_as_float(__float_as_uint(rest) & 0xffff0000);
    }
}

template <int RUN> // adjacent floats for each thread
__global__ void add_parts(float *y, const float *sums, size_t runs,
                          unsigned in_a_row)
{
    struct alignas(4 * RUN) run {
        float x[RUN];
    };
    size_t e = (size_t)blockIdx.x * blockDim.x + threadIdx.x;
    if (e >= runs)
        return;
    const run *first = (const run *)sums + e + e / in_a_row * 2 * in_a_row;
    run high = first[0], middle = first[in_a_row], low = first[2L * in_a_row];
    for (int k = 0; k < RUN; k++)
        high.x[k] += middle.x[k] + low.x[k];
    ((run *)y)[e] = high;
}

extern "C" void gpu_cublas_bf16(struct job *job)
{
    const arrays g = on_gpu(job);
    size_t width = g.k * g.k, quads = tiles_in(g.m * g.n, 4);
    size_t mask = tiles_in(8 * quads, 256) * 256;
    size_t table = tiles_in(6 * g.n * width, 256) * 256;
    char *wide = (char *)gpu_scratch(mask + table + 12 * g.m * width);
    uint16_t *parts = (uint16_t *)(wide + mask);
    float *sums = (float *)(wide + mask + table);
    cut_table<<<tiles_in(g.n * width, 256), 256>>>(parts, g, width);
    widen_to_bfloat16<<<tiles_in(quads, 1024), 256>>>((uint2 *)wide,
                                                      (unsigned *)g.x, quads);
    const float one = 1, zero = 0;
    int m = (int)g.m, n = (int)g.n, all = (int)(3 * width);
    check_cublas(cublasGemmEx(cublas(), CUBLAS_OP_N, CUBLAS_OP_N, all, m, n,
                              &one, parts, CUDA_R_16BF, all, wide, CUDA_R_16BF,
                              n, &zero, sums, CUDA_R_32F, all,
                              CUBLAS_COMPUTE_32F, CUBLAS_GEMM_DEFAULT));
    size_t run = width % 4 ? 1 : 4, runs = g.m * width / run;
    auto add = run == 4 ? add_parts<4> : add_parts<1>;
    add<<<tiles_in(runs, 256), 256>>>(g.y, sums, runs, width / run);
    note_library("cuBLAS %d.%d bfloat16", CUBLAS_VER_MAJOR, CUBLAS_VER_MINOR);
}
