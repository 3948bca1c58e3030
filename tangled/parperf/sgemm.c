// Tangled from chapters/17-tensor-gemm.nw; edit that file.
#include "parperf/halves.h"
#include "parperf/pp_sgemm.h"

static bool worth_splitting(size_t m, size_t n, size_t p)
{
    double saved = (40e-15 - 9e-15) * (double)m * (double)n * (double)p;
    return n >= 128 && saved > 3.5e-12 * (double)(m + p) * (double)n + 6e-6;
}

pp_status pp_sgemm(const pp_gpu *gpu, bool transpose_a, bool transpose_b,
                   size_t m, size_t n, size_t k, float alpha, const float *a,
                   size_t lda, const float *b, size_t ldb, float beta, float *c,
                   size_t ldc)
{
    struct product g;
    if (!pp_describe(&g, transpose_a, transpose_b, m, n, k, alpha, a, lda, b,
                     ldb, beta, c, ldc))
        return PP_BAD_ARGUMENT;
    if (worth_splitting(g.m, g.n, g.p))
        return PP_WITH_CUDA(pp_multiply_halves(gpu, g));
    return m && n ? PP_WITH_CUDA(pp_multiply_fp32(gpu, g)) : PP_OK;
}

size_t pp_sgemm_work(bool transpose_a, bool transpose_b, size_t m, size_t n,
                     size_t k)
{
    size_t parts = worth_splitting(m, k, n) ? bytes_of_parts(m, k, n) : 0;
    return pp_with_slack(room_for(transpose_a, m, k) +
                         room_for(transpose_b, k, n) + parts);
}
