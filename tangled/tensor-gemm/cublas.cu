// Tangled from the chapter tensor-gemm; edit that.
#include "harness/cublas.cuh"
#include "tensor-gemm/rungs.cuh"

static void three_products(pp_call *, const parts &g)
{
    gpu_start();
    const float one = 1, zero = 0;
    int M = (int)g.a.lines, K = (int)g.steps * STEP, N = (int)g.b.lines;
    for (int e = 0; e < 3; e++) {
        const uint4 *a = g.a.k_tiles + (e == 1) * g.steps * PIECES * M;
        const uint4 *b = g.b.k_tiles + (e == 2) * g.steps * PIECES * N;
        check_cublas(cublasGemmEx(cublas(), CUBLAS_OP_T, CUBLAS_OP_N, N, M, K,
                                  &one, b, CUDA_R_16F, K, a, CUDA_R_16F, K,
                                  &zero, g.whole.c, CUDA_R_32F, N,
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
    batch all = batch_of(g.M, g.K, g.N);
    if (copies)
        return check_cublas(cublasSgemmStridedBatched(
            cublas(), CUBLAS_OP_N, CUBLAS_OP_N, g.N, g.M, g.K, &g.alpha, g.b,
            g.ldb, (long long)all.b, g.a, g.lda, (long long)all.a, &g.beta, g.c,
            g.ldc, (long long)all.c, (int)all.count));
    check_cublas(cublasSgemm(cublas(), how(g.transposed_b), how(g.transposed_a),
                             g.N, g.M, g.K, &g.alpha, g.b, g.ldb, g.a, g.lda,
                             &g.beta, g.c, g.ldc));
}

extern "C" void gpu_cublas(job *j)
{
    run_in_a_row(call_cublas, j);
}

extern "C" void gpu_cublas_gemv(job *j) // one row of C, as a column
{
    product g = product_of(j, GPU);
    check_cublas(cublasSgemv(cublas(), CUBLAS_OP_N, g.N, g.K, &g.alpha, g.b,
                             g.ldb, g.a, 1, &g.beta, g.c, 1));
}
