// Tangled from the chapter matrix-chain; edit that.
#include "harness/cublas.cuh"
#include "matrix-chain/factors.cuh"

static void product(double *out, const double *u, const double *v, int rows,
                    int columns, int depth)
{
    const double one = 1, zero = 0;
    check_cublas(cublasDgemm(cublas(), CUBLAS_OP_T, CUBLAS_OP_N, columns, rows,
                             depth, &one, v, depth, u, depth, &zero, out,
                             columns));
}

static __global__ void to_integers(int *x, const double *y, int count)
{
    int e = blockIdx.x * blockDim.x + threadIdx.x;
    if (e < count)
        x[e] = (int)y[e];
}

extern "C" void gpu_cublas(struct job *job)
{
    chain<double> c = chain_for<double>(job, 1);
    double *t = c.spare, *y = t + (size_t)LARGEST * LARGEST;
    int p = job->p, s = job->s;
    run_stage(job, 1, [&] { launch_factors(c); });
    run_stage(job, 2, [&] {
        product(t, c.u.out, c.v.out, c.u.rows, c.v.rows, c.v.columns);
    });
    run_stage(job, 3, [&] {
        bool plain = left_first(job);
        product(y, plain ? t : c.w.out, plain ? c.w.out : t, p, s, c.w.columns);
        to_integers<<<tiles_in(job->p * s, 256), 256>>>(job->gpu_x, y, p * s);
    });
    note_library("cuBLAS %d.%d DGEMM", CUBLAS_VER_MAJOR, CUBLAS_VER_MINOR);
}

static void product(int *out, const int8_t *u, const int8_t *v, int rows,
                    int columns, int depth)
{
    const int one = 1, zero = 0;
    check_cublas(cublasGemmEx(cublas(), CUBLAS_OP_T, CUBLAS_OP_N, columns, rows,
                              depth, &one, v, CUDA_R_8I, depth, u, CUDA_R_8I,
                              depth, &zero, out, CUDA_R_32I, columns,
                              CUBLAS_COMPUTE_32I, CUBLAS_GEMM_DEFAULT));
}

static __global__ void cut_digits(char4 *digits, const int4 *t, int quads)
{
    int e = blockIdx.x * blockDim.x + threadIdx.x;
    int4 v = t[e];
    for (int d = 0; d < 3; d++) {
        digits[d * quads + e] = make_char4(v.x, v.y, v.z, v.w);
        v = make_int4((v.x + 128) >> 8, (v.y + 128) >> 8, (v.z + 128) >> 8,
                      (v.w + 128) >> 8);
    }
}

static __global__ void join_digits(int *x, const int4 *y, int quads, int pitch,
                                   int2 size, int2 step)
{
    int e = blockIdx.x * blockDim.x + threadIdx.x;
    int i = 4 * e / pitch, j = 4 * e % pitch;
    unsigned sum[4] = {};
    for (int d = 2; d >= 0; d--) {
        int4 v = y[d * quads + e];
        const int digit[] = {v.x, v.y, v.z, v.w};
        for (int k = 0; k < 4; k++)
            sum[k] = 256 * sum[k] + digit[k];
    }
    for (int k = 0; k < 4 && i < size.y && j + k < size.x; k++)
        x[i * step.y + (j + k) * step.x] = (int)sum[k];
}

extern "C" void gpu_cublas_int8(struct job *job)
{
    chain<int8_t> c = chain_for<int8_t>(job, 128, 3 + 3 * sizeof(int));
    int8_t *digits = c.spare;
    int *sums = (int *)(digits + (size_t)3 * LARGEST * LARGEST);
    int height = c.u.height, s = job->s;
    run_stage(job, 1, [&] { launch_factors(c); });
    run_stage(job, 2, [&] {
        int quads = height * c.v.height / 4;
        product(sums, c.u.out, c.v.out, height, c.v.height, c.v.pitch);
        cut_digits<<<quads / 256, 256>>>((char4 *)digits, (int4 *)sums, quads);
    });
    run_stage(job, 3, [&] {
        int quads = height * c.w.height / 4;
        product(sums, digits, c.w.out, 3 * height, c.w.height, c.w.pitch);
        join_digits<<<quads / 256, 256>>>(
            job->gpu_x, (int4 *)sums, quads, c.w.height, {c.w.rows, c.u.rows},
            left_first(job) ? int2{1, s} : int2{s, 1});
    });
    note_library("cuBLAS %d.%d INT8", CUBLAS_VER_MAJOR, CUBLAS_VER_MINOR);
}
