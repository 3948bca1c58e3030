// Tangled from the chapter sgemm; edit that.
#include "parperf/gemm/fp32/plans.cuh"
#include "parperf/transpose/pp_transpose.h"

template void follow<full_tile>(pp_call *, const product &);
template void follow<half_tile>(pp_call *, const product &);
template void follow<small_tile>(pp_call *, const product &);

void pp_multiply_guarded(pp_call *call, const product &g)
{
    launch<shape<small_tile>, 1, true>(call, g);
}

template <typename Plan>
double time_with(const pp_call *call, const product &g, double speed,
                 size_t together = 1)
{
    using S = shape<Plan>;
    return busiest_share(call, g, S::TALL, S::WIDE, together) / speed;
}

void pp_multiply_chosen(pp_call *call, const product &g)
{
    double full = time_with<full_tile>(call, g, 1, 2);
    double half = time_with<half_tile>(call, g, 0.97);
    double small = time_with<small_tile>(call, g, 0.68);
    if (full <= half && full <= small)
        follow<full_tile>(call, g);
    else if (half <= small)
        follow<half_tile>(call, g);
    else
        follow<small_tile>(call, g);
}

static void straighten(pp_call *call, const float **x, unsigned *pitch,
                       size_t rows, size_t columns, float *to)
{
    pp_gpu gpu = {call->stream, NULL, 0};
    if (pp_ok(call))
        call->status =
            pp_transpose(&gpu, columns, rows, *x, *pitch, to, columns);
    *x = to, *pitch = columns;
}

char *pp_prepare(pp_call *call, product *g, size_t more)
{
    size_t of_a = room_for(g->transposed_a, g->M, g->K);
    size_t of_b = room_for(g->transposed_b, g->K, g->N);
    char *work = (char *)pp_work(call, of_a + of_b + more);
    if (of_a)
        straighten(call, &g->a, &g->lda, g->M, g->K, (float *)work);
    if (of_b)
        straighten(call, &g->b, &g->ldb, g->K, g->N, (float *)(work + of_a));
    return work + of_a + of_b;
}

static __global__ void no_terms(product g) // C = beta C + bias
{
    if (g.wanted && !*g.wanted)
        return;
    size_t e = (size_t)blockIdx.x * blockDim.x + threadIdx.x;
    for (; e / g.N < g.M; e += (size_t)gridDim.x * blockDim.x) {
        float *c = g.c + e / g.N * g.ldc + e % g.N;
        *c =
            (g.beta == 0 ? 0 : g.beta * *c) + (g.bias ? g.bias[e % g.N] : -0.F);
    }
}

void pp_multiply_biased(pp_call *call, product g)
{
    if (g.bias || !g.K) {
        size_t blocks = tiles_in((size_t)g.M * g.N, 256);
        pp_launch(call, no_terms, smaller(blocks, 8 * call->multiprocessors),
                  256, 0, g);
        g.bias = NULL, g.beta = 1;
    }
    if (g.K)
        pp_multiply_chosen(call, g);
}

pp_status pp_multiply_fp32(const pp_gpu *gpu, product g)
{
    pp_call call = pp_begin(gpu);
    pp_prepare(&call, &g, 0);
    pp_multiply_biased(&call, g);
    return pp_end(&call);
}
