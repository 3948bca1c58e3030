// Tangled from the chapter any-shape; edit that.
#include "parperf/gemm/any/choice.h"
#include "parperf/gemm/any/pp_sgemm.h"

pp_status pp_sgemm(const pp_gpu *gpu, bool transpose_a, bool transpose_b,
                   size_t m, size_t n, size_t k, float alpha, const float *a,
                   size_t lda, const float *b, size_t ldb, float beta, float *c,
                   size_t ldc)
{
    struct product g;
    if (!pp_describe(&g, transpose_a, transpose_b, m, n, k, alpha, a, lda, b,
                     ldb, beta, c, ldc))
        return PP_BAD_ARGUMENT;
    size_t work = pp_sgemm_work(transpose_a, transpose_b, m, n, g.K);
    if (!pp_factors_apart(&g, pp_space(gpu, work)))
        return PP_BAD_ARGUMENT;
    if (g.K == 0)
        return m && n ? PP_WITH_CUDA(pp_multiply_fp32(gpu, g)) : PP_OK;
    struct allowed any = {DIRECT, PIPELINED, 0, NULL};
    struct plan followed;
    return PP_WITH_CUDA(pp_multiply_planned(gpu, g, any, &followed));
}

size_t pp_sgemm_work(bool transpose_a, bool transpose_b, size_t m, size_t n,
                     size_t k)
{
    if (m == 0 || n == 0 || k == 0 || (m | n | k) > INT32_MAX)
        return 0;
    struct product g = {.M = m,
                        .K = k,
                        .N = n,
                        .transposed_a = transpose_a,
                        .transposed_b = transpose_b};
    return pp_room_for_any_plan(&g);
}
