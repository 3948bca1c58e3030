// Tangled from chapters/14-matrix-chain.nw; edit that file.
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
