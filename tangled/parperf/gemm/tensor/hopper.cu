// Tangled from the chapter tensor-gemm; edit that.
#include "parperf/gemm/tensor/groups.cuh"

template <bool ADD, int SUMS>
__device__ void multiply_k_tiles(float (&sums)[SUMS], unsigned a, unsigned b)
{
    wgmma<F16, ADD>(sums, describe(a), describe(b));
    for (int along = 2; along < PIECES; along += 2)
        wgmma<F16, true>(sums, describe(a) + along, describe(b) + along);
}

struct two_halves {
    static constexpr int PARTS = 2;

    template <typename T>
    static __device__ void multiply(float (&fresh)[T::SUMS], unsigned a,
                                    unsigned b)
    {
        multiply_k_tiles<false>(fresh, a, b + T::B_TILE);
        multiply_k_tiles<true>(fresh, a + T::A_TILE, b);
        multiply_k_tiles<true>(fresh, a, b);
    }

    // what else the kernel asks of a method
    static __device__ bool declines(const parts &g)
    {
        return halves_decline(g);
    }

    static __device__ bool works_by_panels(const parts &g)
    {
        return is_outside(g);
    }

    static __device__ bool wants(const parts &, unsigned, unsigned)
    {
        return true;
    }

    template <int SUMS>
    static __device__ unsigned finish(float (&sums)[SUMS], const parts &g,
                                      unsigned i, unsigned j, bool by_panels)
    {
        uint64_t bits = 0;
        asm volatile(""
                     : "+r"(j)); // or the columns' shifts are kept in registers
        if (__builtin_expect(by_panels, false))
            bits = doubtful(sums, g, i, j);
        unscale(sums, g, i, j);
        if (__builtin_expect(!by_panels, true))
            return ~0U;
        bool settled = settle_doubts<put_off>(sums, bits, g, i, j);
        set_flags(g, i, j, SUMS / 32, !settled);
        return settled ? ~0U : 0;
    }
};

using large_tile = tiling<two_halves, 256, 128, 2>;
using middle_tile = tiling<two_halves, 128, 128, 3>;
using small_tile = tiling<two_halves, 128, 64, 4>;

template <typename T>
double time_with(const pp_call *call, const parts &g, double speed)
{
    size_t tiles = tiles_in(g.a.lines, T::TALL) * tiles_in(g.b.lines, T::WIDE);
    double steps = steps_of_busiest(tiles, g.steps, call->multiprocessors);
    return steps * T::TALL * T::WIDE / speed;
}

static int best_tile(const pp_call *call, const parts &g)
{
    double large = time_with<large_tile>(call, g, 1.0);
    double middle = time_with<middle_tile>(call, g, 0.93);
    double small = time_with<small_tile>(call, g, 0.7);
    return large <= middle && large <= small ? 1 : middle <= small ? 2 : 3;
}

void pp_by_groups_with(pp_call *call, const parts &g, int tile)
{
    void (*const each[])(pp_call *, const parts &) = {
        multiply_by_groups<large_tile>, multiply_by_groups<middle_tile>,
        multiply_by_groups<small_tile>};
    each[(tile ? tile : best_tile(call, g)) - 1](call, g);
}

void pp_by_groups(pp_call *call, const parts &g)
{
    pp_by_groups_with(call, g, 0);
}
