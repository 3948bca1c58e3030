// Tangled from the chapter any-shape; edit that.
#include "parperf/gemm/tensor/groups.cuh"
#include "parperf/gemm/any/thirds.cuh"

static __device__ void cut_side(const side &s, unsigned K, size_t steps)
{
    size_t bunches = (s.lines - 1) / 32 + 1; // of lines
    for (size_t w = blockIdx.x; w < bunches * steps; w += gridDim.x) {
        size_t step = s.term_step == 1 ? w % steps : w / bunches;
        size_t bunch = s.term_step == 1 ? w / steps : w % bunches;
        size_t line = 32 * bunch + threadIdx.x / PIECES;
        if (line < s.lines) {
            // cut eight terms of the line
            size_t piece = threadIdx.x % PIECES, k = step * STEP + 8 * piece;
            float x[8];
            for (int e = 0; e < 8; e++)
                x[e] = k + e < K ? *s.at(line, k + e) : 0;
            unsigned third[3][4];
            for (size_t e = 0; e < 4; e++)
                cut_in_three(x[2 * e], x[2 * e + 1], third[HIGH][e],
                             third[MIDDLE][e], third[LOW][e]);
            for (int part = 0; part < 3; part++) {
                const unsigned *r = third[part];
                s.row(3 * step + part, line)[piece] =
                    make_uint4(r[0], r[1], r[2], r[3]);
            }
        }
    }
}

static __global__ void cut_both(parts g)
{
    await_earlier_kernel();
    make_repairs(g);
    if (g.found->handed_over)
        cut_side(g.a, g.K, g.steps), cut_side(g.b, g.K, g.steps);
}

struct three_thirds {
    static constexpr int PARTS = 3;

    template <typename T>
    static __device__ void multiply(float (&fresh)[T::SUMS], unsigned a,
                                    unsigned b)
    {
        six_products([&](auto add, int of_a, int of_b) {
            uint64_t x = describe(a + of_a * T::A_TILE);
            uint64_t y = describe(b + of_b * T::B_TILE);
            wgmma<BF16, decltype(add)::value>(fresh, x, y);
            for (int along = 2; along < PIECES; along += 2)
                wgmma<BF16, true>(fresh, x + along, y + along);
        });
    }

    // when thirds are wanted, and how they finish
    static __device__ bool declines(const parts &g)
    {
        return !g.found->handed_over;
    }

    static __device__ bool works_by_panels(const parts &g)
    {
        return !is_mostly_unfit(g);
    }

    static __device__ bool wants(const parts &g, unsigned i, unsigned j)
    {
        unsigned any = 0;
        for (unsigned row = i; row < i + 128; row += PANEL_ROWS)
            any |= flags_of(g, row, j);
        return any;
    }

    template <int SUMS>
    static __device__ unsigned finish(float (&sums)[SUMS], const parts &g,
                                      unsigned i, unsigned j, bool by_panels)
    {
        unsigned panels = by_panels ? flags_of(g, i, j) : ~0U;
        if (panels)
            settle(sums, g.a, g.b, i, j, 0, g.K);
        return panels;
    }
};

void pp_by_halves_or_thirds(pp_call *call, const parts &given, int tile)
{
    parts g = given;
    g.by_panels = true;
    pp_by_groups_with(call, g, tile);
    launch_early(call, cut_both, 6 * call->multiprocessors, 32 * PIECES, 0, g);
    multiply_by_groups<tiling<three_thirds, 128, 128, 2>>(call, g);
}
