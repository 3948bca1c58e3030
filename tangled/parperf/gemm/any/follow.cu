// Tangled from the chapter any-shape; edit that.
#include "parperf/gemm/tensor/parts.cuh"
#include "parperf/gemm/any/pieces.cuh"
#include <utility>

static unsigned from_to(int first, int last) // as bits
{
    return (2U << last) - (1U << first);
}

static unsigned suited_to(const pp_call *call)
{
#if HAVE_hopper
    if (call->capability == 90)
        return from_to(DIRECT, WARPS - 1);
#endif
    unsigned kernels = from_to(DIRECT, FUSED - 1) | 1U << PIPELINED;
#if HAVE_ptx
    if (call->capability % 10 == 0 && call->capability <= 100 && pp_has_mma())
        kernels |= 1U << WARPS;
#endif
    (void)call;
    return kernels;
}

static plan best_for(const product &g, const batch &all, size_t multiprocessors,
                     unsigned kernels, unsigned pieces)
{
    plan each = pp_choose(&g, 1, multiprocessors, kernels, pieces);
    if (all.count == 1)
        return each;
    kernels &= from_to(DIRECT, GROUPS - 1);
    plan together = pp_choose(&g, all.count, multiprocessors, kernels, 0);
    return together.kernel &&
                   together.microseconds < each.microseconds * (double)all.count
               ? together
               : each;
}

static void in_pieces(pp_call *call, const product &g, const batch &all,
                      const plan &p)
{
    size_t bytes = p.pieces > 1 ? sizeof(float) * p.pieces * g.M * g.N : 0;
    float *partial = (float *)pp_work(call, bytes);
    task t = {rows_of_a(g),
              columns_of_b(g),
              output_of(g),
              g.K,
              p.terms,
              p.across,
              (unsigned)p.tiles,
              (unsigned)p.tiles * p.pieces * p.products,
              {0, all.a, all.b, all.c}};
    if (p.pieces > 1) {
        t.out = {partial, g.M, g.N, g.N, 1, 1, 0, NULL, false};
        t.apart = {p.terms, 0, 0, (size_t)g.M * g.N};
    }
    if (p.turned) {
        std::swap(t.a, t.b), std::swap(t.apart.a, t.apart.b);
        t.out = t.out.turned();
    }
    // launch the plan's kernel
    thread_layout layout = {p.width, p.splits,
                            t.a.term_step == 1 ? 1 : p.width};
    if (p.kernel < SLICES)
        pp_directly(call, p.kernel, t, layout);
    else if (p.kernel < FUSED)
        pp_by_slices(call, p.kernel, t);
#if HAVE_hopper
    else
        pp_fused(call, p.kernel, t);
#endif
    if (p.pieces > 1)
        pp_add_pieces(call, g, partial, p.pieces);
}

static void as_a_whole(pp_call *call, product g, int kernel)
{
    size_t bytes = kernel == PIPELINED ? 0 : bytes_of_parts(g.M, g.K, g.N);
    char *work = kernel < WARPS ? (char *)pp_work(call, bytes)
                                : pp_prepare(call, &g, bytes);
    if (kernel >= WARPS)
        g.transposed_a = g.transposed_b = false;
    if (kernel == PIPELINED)
        return pp_multiply_biased(call, g);
    parts halves = pp_make_room(call, g, work);
    pp_split(call, halves);
#if HAVE_ptx
    halves.by_panels = g.beta == 0; // so that C may be written twice
    if (kernel == WARPS)
        pp_by_warps(call, halves), pp_finish(call, halves);
#endif
#if HAVE_hopper
    if (kernel < WARPS)
        pp_by_halves_or_thirds(call, halves, kernel - GROUPS + 1);
#endif
}

pp_status pp_multiply_planned(const pp_gpu *gpu, product g, batch all,
                              allowed only, plan *followed)
{
    pp_call call = pp_begin(gpu);
    if (!pp_ok(&call))
        return call.status;
    unsigned kernels = suited_to(&call) & from_to(only.first, only.last);
    plan p = only.exactly
                 ? *only.exactly
                 : best_for(g, all, call.multiprocessors, kernels, only.pieces);
    if (!(kernels >> p.kernel & 1))
        return PP_UNSUPPORTED;
    for (size_t e = 0; e < all.count && pp_ok(&call); e += p.products) {
        pp_call each = call; // with working space of its own
        if (p.kernel < GROUPS)
            in_pieces(&each, nth_product(g, all, e), all, p);
        else
            as_a_whole(&each, nth_product(g, all, e), p.kernel);
        call.status = pp_end(&each);
    }
    *followed = p;
    return pp_end(&call);
}
