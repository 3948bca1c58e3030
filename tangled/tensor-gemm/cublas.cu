// Tangled from the chapter tensor-gemm; edit that.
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

static void call_cublas(job *j)
{
    product g = product_as_stored(j);
    auto how = [](bool turned) { return turned ? CUBLAS_OP_T : CUBLAS_OP_N; };
    check_cublas(cublasSgemm(cublas(), how(g.transposed_b), how(g.transposed_a),
                             g.p, g.m, g.n, &g.alpha, g.b, g.ldb, g.a, g.lda,
                             &g.beta, g.c, g.ldc));
}

extern "C" void gpu_cublas(job *j)
{
    run_in_a_row(call_cublas, j);
}
