// Tangled from chapters/17-tensor-gemm.nw; edit that file.
#include "harness/cublas.cuh"
#include "tensor-gemm/rungs.cuh"

static void three_products(pp_call *, const parts &g)
{
    gpu_start();
    const float one = 1, zero = 0;
    int m = (int)g.a.lines, n = (int)g.steps * STEP, p = (int)g.b.lines;
    for (int e = 0; e < 3; e++) {
        const uint4 *a = g.a.slabs + (e == 1) * g.steps * PIECES * m;
        const uint4 *b = g.b.slabs + (e == 2) * g.steps * PIECES * p;
        check_cublas(cublasGemmEx(cublas(), CUBLAS_OP_T, CUBLAS_OP_N, p, m, n,
                                  &one, b, CUDA_R_16F, n, a, CUDA_R_16F, n,
                                  &zero, g.whole.c, CUDA_R_32F, p,
                                  CUBLAS_COMPUTE_32F, CUBLAS_GEMM_DEFAULT));
    }
}

extern "C" void gpu_three_products(job *j)
{
    run_steps(j, {pp_split, three_products});
}

extern "C" void gpu_cublas(job *job)
{
    multiply_cublas(job);
}
