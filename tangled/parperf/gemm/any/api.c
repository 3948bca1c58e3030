// Tangled from the chapter any-shape; edit that.
#include "parperf/gemm/any/choice.h"
#include "parperf/gemm/any/pp_sgemm.h"

// False if the batch would reach past the end of the addresses.
static bool extend(struct pp_span *s, size_t count, size_t stride)
{
    if (count == 1 || stride == 0 || s->rows == 0)
        return true;
    size_t one = (s->rows - 1) * s->pitch + s->width;
    if (stride > (PTRDIFF_MAX - one) / sizeof(float) / (count - 1))
        return false;
    s->width = s->pitch = one + (count - 1) * stride * sizeof(float);
    return s->rows = 1, true;
}

static bool is_laid_out(const struct product *g, struct batch all,
                        struct pp_span work)
{
    bool turn_a = g->transposed_a, turn_b = g->transposed_b;
    size_t M = g->M, K = g->K, N = g->N;
    struct pp_span a = pp_matrix(g->a, 4, turn_a ? K : M, turn_a ? M : K,
                                 g->lda),
                   b = pp_matrix(g->b, 4, turn_b ? N : K, turn_b ? K : N,
                                 g->ldb),
                   c = pp_matrix(g->c, 4, M, N, g->ldc);
    if (!extend(&a, all.count, all.a) || !extend(&b, all.count, all.b) ||
        !extend(&c, all.count, all.c) || (uintptr_t)g->bias % 4 != 0)
        return false;
    bool in_turn = all.c >= (M - 1) * g->ldc + N,
         side_by_side = all.c >= N && (all.count - 1) * all.c + N <= g->ldc;
    return (all.count == 1 || c.rows == 0 || in_turn || side_by_side) &&
           PP_APART(2, work, c, a, b, pp_array(g->bias, 4, N));
}

static pp_status multiply(const pp_gpu *gpu, struct product g, struct batch all,
                          bool few_launches)
{
    size_t work = pp_sgemm_work(g.transposed_a, g.transposed_b, g.M, g.N, g.K);
    if (all.count > INT32_MAX || !is_laid_out(&g, all, pp_space(gpu, work)))
        return PP_BAD_ARGUMENT;
    if (g.K) {
        struct allowed any = {DIRECT, few_launches ? GROUPS - 1 : PIPELINED, 0,
                              NULL};
        struct plan followed;
        return PP_WITH_CUDA(pp_multiply_planned(gpu, g, all, any, &followed));
    }
    pp_status status = PP_OK;
    for (size_t e = 0; g.M && g.N && e < all.count && status == PP_OK; e++)
        status = PP_WITH_CUDA(pp_multiply_fp32(gpu, nth_product(g, all, e)));
    return status;
}

pp_status pp_sgemm(const pp_gpu *gpu, bool transpose_a, bool transpose_b,
                   size_t m, size_t n, size_t k, float alpha, const float *a,
                   size_t lda, const float *b, size_t ldb, float beta, float *c,
                   size_t ldc)
{
    struct product g;
    return pp_describe(&g, transpose_a, transpose_b, m, n, k, alpha, a, lda, b,
                       ldb, beta, c, ldc)
               ? multiply(gpu, g, (struct batch){.count = 1}, false)
               : PP_BAD_ARGUMENT;
}

pp_status pp_sgemm_with(const pp_gpu *gpu, const pp_sgemm_arguments *arguments)
{
    const pp_sgemm_arguments *x = arguments;
    struct product g;
    if (!x ||
        !pp_describe(&g, x->transpose_a, x->transpose_b, x->m, x->n, x->k,
                     x->scaled ? x->alpha : 1, x->a,
                     x->lda           ? x->lda
                     : x->transpose_a ? x->m
                                      : x->k,
                     x->b,
                     x->ldb           ? x->ldb
                     : x->transpose_b ? x->k
                                      : x->n,
                     x->scaled ? x->beta : 0, x->c, x->ldc ? x->ldc : x->n))
        return PP_BAD_ARGUMENT;
    g.bias = x->bias;
    return multiply(gpu, g,
                    (struct batch){x->batch ? x->batch : 1, x->stride_a,
                                   x->stride_b, x->stride_c},
                    x->few_launches);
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
