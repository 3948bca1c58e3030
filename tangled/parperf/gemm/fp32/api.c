// Tangled from the chapter sgemm; edit that.
#include "parperf/gemm/fp32/product.h"
#include <stdlib.h>

bool pp_describe(struct product *g, bool transpose_a, bool transpose_b,
                 size_t m, size_t n, size_t k, float alpha, const float *a,
                 size_t lda, const float *b, size_t ldb, float beta, float *c,
                 size_t ldc)
{
    if ((m | n | k | lda | ldb | ldc) > INT32_MAX)
        return false;
    k = alpha == 0 || m == 0 || n == 0 ? 0 : k;
    *g = (struct product){c,    a,           b,           m,    k,
                          n,    lda,         ldb,         ldc,  alpha,
                          beta, transpose_a, transpose_b, NULL, NULL};
    return pp_is_matrix(a, 4, transpose_a ? k : m, transpose_a ? m : k, lda) &&
           pp_is_matrix(b, 4, transpose_b ? n : k, transpose_b ? k : n, ldb) &&
           pp_is_matrix(c, 4, m, n, ldc);
}

bool pp_factors_apart(const struct product *g, struct pp_span work)
{
    bool a = g->transposed_a, b = g->transposed_b;
    return PP_APART(
        2, work, pp_matrix(g->c, 4, g->M, g->N, g->ldc),
        pp_matrix(g->a, 4, a ? g->K : g->M, a ? g->M : g->K, g->lda),
        pp_matrix(g->b, 4, b ? g->N : g->K, b ? g->K : g->N, g->ldb));
}

const struct products *pp_products(enum pp_vectors kind)
{
    extern const struct products pp_portable_products;
#ifdef __x86_64__
    extern const struct products pp_avx512_products, pp_avx2_products;
    if (kind != PP_PORTABLE)
        return kind == PP_AVX512 ? &pp_avx512_products : &pp_avx2_products;
#endif
    (void)kind;
    return &pp_portable_products;
}

pp_status pp_multiply_packed(const struct product *g, struct blocks size,
                             enum pp_vectors kind)
{
    const size_t side = 4096, padding = 128;
    size_t lines = smaller(g->M, side) + smaller(g->N, side) + padding;
    char *space =
        malloc(sizeof(float) * lines * smaller(size.terms, g->K) + 64);
    if (!space)
        return PP_NO_MEMORY;
    float *aligned = (float *)(space + -(uintptr_t)space % 64);
    for (size_t i = 0; i < g->M; i += side)
        for (size_t j = 0; j < g->N; j += side) {
            struct product part = *g;
            part.M = smaller(side, g->M - i), part.N = smaller(side, g->N - j);
            part.a += i * steps_of(g->lda, g->transposed_a).down;
            part.b += j * steps_of(g->ldb, g->transposed_b).across;
            part.c += i * g->ldc + j;
            pp_products(kind)->packed(&part, size, aligned);
        }
    free(space);
    return PP_OK;
}

pp_status pp_sgemm_cpu(bool transpose_a, bool transpose_b, size_t m, size_t n,
                       size_t k, float alpha, const float *a, size_t lda,
                       const float *b, size_t ldb, float beta, float *c,
                       size_t ldc)
{
    struct product g;
    struct blocks size = {BLOCK_ROWS, BLOCK_TERMS, BLOCK_COLUMNS};
    if (!pp_describe(&g, transpose_a, transpose_b, m, n, k, alpha, a, lda, b,
                     ldb, beta, c, ldc) ||
        !pp_factors_apart(&g, pp_space(NULL, 0)))
        return PP_BAD_ARGUMENT;
    if (g.K && is_thin(m, n))
        return pp_multiply_apart(&g, pp_widest_vectors());
    if (g.K)
        return pp_multiply_packed(&g, size, pp_widest_vectors());
    for (size_t i = 0; n && i < m; i++)
        for (size_t j = 0; j < n; j++)
            c[i * ldc + j] = beta == 0 ? 0 : beta * c[i * ldc + j];
    return PP_OK;
}

pp_status pp_sgemm_fp32(const pp_gpu *gpu, bool transpose_a, bool transpose_b,
                        size_t m, size_t n, size_t k, float alpha,
                        const float *a, size_t lda, const float *b, size_t ldb,
                        float beta, float *c, size_t ldc)
{
    struct product g;
    if (!pp_describe(&g, transpose_a, transpose_b, m, n, k, alpha, a, lda, b,
                     ldb, beta, c, ldc))
        return PP_BAD_ARGUMENT;
    size_t work = pp_sgemm_fp32_work(transpose_a, transpose_b, m, n, g.K);
    if (!pp_factors_apart(&g, pp_space(gpu, work)))
        return PP_BAD_ARGUMENT;
    return m && n ? PP_WITH_CUDA(pp_multiply_fp32(gpu, g)) : PP_OK;
}

size_t pp_sgemm_fp32_work(bool transpose_a, bool transpose_b, size_t m,
                          size_t n, size_t k)
{
    return pp_with_slack(room_for(transpose_a, m, k) +
                         room_for(transpose_b, k, n));
}
