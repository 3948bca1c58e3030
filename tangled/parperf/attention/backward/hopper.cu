// Tangled from the chapter training; edit that.
#include "parperf/attention/backward/strips.cuh"
#include "parperf/attention/groups.cuh"

template <int D> struct backward_tiles : shape<float, D, D, 8, NOTED> {
    using S = typename backward_tiles::shape;
    static constexpr int K_TILES = D / STEP, AT_ONCE = D == 64 ? 64 : 32;
    static constexpr int OWNED = D == 64 ? 2 : 1, STAGES = D == 64 ? 5 : 3;
    static constexpr int SLOTS = (STAGES + 1) / 2, SLOT = NOTED * sizeof(note);
    // Where each thing begins, in bytes.
    static constexpr int TILES = OWNED * 2 * S::Q_BYTES;
    static constexpr int NOTES = TILES + STAGES * S::K_BYTES;
    static constexpr int BARRIERS = NOTES + SLOTS * SLOT;
    static constexpr int NUMBERS = BARRIERS + 16 * (OWNED + STAGES);
    using of_own = cursor<ring_of<2 * S::Q_BYTES, OWNED, BARRIERS>>;
    using of_tiles =
        cursor<ring_of<S::K_BYTES, STAGES, BARRIERS + 16 * OWNED - TILES>>;
};

template <typename M> struct in_one_run : M {
    static constexpr int RUN = M::DK;
};

struct eight_maps { // own tiles or the others'; of queries or of keys
    CUtensorMap x[2][2], y[2][2];
};

template <typename M>
__device__ void score_in_runs(float (&s)[M::KEYS / 2], unsigned own,
                              unsigned tile)
{
    start_scores<M>(s, own, tile);
    float more[M::KEYS / 2];
    if constexpr (M::RUN < M::DK)
        start_scores<M>(more, own, tile, M::RUN), await_all_but<0>(more);
    await_all_but<0>(s);
    if constexpr (M::RUN < M::DK)
        for (int e = 0; e < M::KEYS / 2; e++)
            s[e] += more[e];
}

template <typename M>
__device__ void add_weighted(float (&total)[M::DV / 2],
                             const float (&w)[M::KEYS / 2], unsigned tile)
{
    float lift[2], back[2];
    // set lift for each row of w, and back to its reciprocal
    float most[2] = {};
    for (int e = 0; e < M::KEYS / 2; e++)
        most[e / 2 % 2] = fmaxf(most[e / 2 % 2], fabsf(w[e]));
    for (int row = 0; row < 2; row++) {
        most[row] = across_lanes<4>(most[row], larger());
        lift[row] = lift_for(most[row]),
        back[row] = unit_of(most[row]) * 0x1p-14F;
    }
#pragma unroll
    for (int j = 0; j < M::KEYS; j += M::AT_ONCE) {
        unsigned p[2][M::AT_ONCE / 4];
        for (int e = 0; e < M::AT_ONCE / 4; e++)
            cut_pair(w[j / 2 + 2 * e] * lift[e % 2],
                     w[j / 2 + 2 * e + 1] * lift[e % 2], p[0][e], p[1][e]);
#pragma unroll
        for (int k_tile = 0; k_tile < M::K_TILES; k_tile++) {
            float fresh[32];
            start_pv<M, true>(fresh, p, tile + (k_tile * M::KEYS + j) * LINE);
            await_all_but<0>(fresh);
            for (int e = 0; e < 32; e++)
                total[32 * k_tile + e] += fresh[e] * back[e / 2 % 2];
        }
    }
}

template <typename M, bool OF_KEYS>
__device__ void
consume_sweep(const sweeps &g, const sweep &t, const typename M::of_own &own,
              typename M::of_tiles &ring, unsigned &slot, const char *memory)
{
    unsigned warp = __shfl_sync(~0U, threadIdx.x / 32, 0),
             line0 = t.line0 + warp / 4 * 64;
    unsigned own_x = own.a() + warp / 4 * 64 * LINE, own_y = own_x + M::Q_BYTES;
    strip at = strip_at<OF_KEYS, true>(g, t.head(g, 0), t.line0 + warp * 16);
    uint2 range = range_of<M::QUERIES, M::KEYS>(g, t, at.head);
    float dx[M::DK / 2] = {}, dy[M::DV / 2] = {};
    for (unsigned e = 0; e < (OF_KEYS ? g.h.group : 1); e++, at.head++)
        for (unsigned first = range.x; first < range.y; first += M::KEYS) {
            auto *others = (const float *)(memory + M::NOTES + slot * M::SLOT);
            slot = slot + 1 == M::SLOTS ? 0 : slot + 1;
            auto x = take(ring);
            if (g.h.causal && (OF_KEYS ? first < line0 : first > line0)) {
                release(take(ring)), release(x); // this group sees none of it
                continue;
            }
            // a step of a warpgroup
            float s[M::KEYS / 2], dp[M::KEYS / 2];
            score_in_runs<M>(s, own_x, x.a());
            find_weights<OF_KEYS, true>(s, g, at, first, others);
            auto y = take(ring);
            if constexpr (OF_KEYS)
                add_weighted<M>(dy, s, y.a());
            start_scores<in_one_run<M>>(dp, own_y, y.a());
            await_all_but<0>(dp);
            find_gradients<OF_KEYS, true>(dp, s, at, others);
            __syncwarp(); // the notes go with this stage
            release(y);
            add_weighted<M>(dx, dp, x.a());
            release(x);
        }
    release(own);
    put_totals(g, OF_KEYS ? DK : DQ, t.split, t.matrix, at.line0, dx);
    if (OF_KEYS)
        put_totals(g, DV, t.split, t.matrix, at.line0, dy);
}

template <typename M>
__device__ void produce_sweep(const sweeps &g, const sweep &t,
                              const eight_maps &maps,
                              const typename M::of_own &own,
                              typename M::of_tiles &ring, unsigned &slot)
{
    bool keys = t.of_keys;
    arrive_and_expect(own.full(), 2 * M::Q_BYTES);
    copy_tile<M, M::QUERIES>(own.a(), &maps.x[0][keys], {0, t.matrix}, t.line0,
                             own.full());
    copy_tile<M, M::QUERIES>(own.a() + M::Q_BYTES, &maps.y[0][keys],
                             {0, t.matrix}, t.line0, own.full());
    uint2 range = range_of<M::QUERIES, M::KEYS>(g, t, t.head(g, 0));
    for (unsigned head = t.head(g, 0), left = t.end; left > 0; left--, head++)
        for (unsigned first = range.x; first < range.y; first += M::KEYS) {
            uint2 plane = {0, keys ? head : head / g.h.group};
            wait(ring.empty(), ring.lap ^ 1);
            arrive_and_expect(ring.full(), M::K_BYTES + M::SLOT);
            copy_tile<M, M::KEYS>(ring.a(), &maps.x[1][!keys], plane, first,
                                  ring.full());
            copy_bytes(own.base + M::NOTES + slot * M::SLOT,
                       g.notes_of(!keys, head, first), M::SLOT, ring.full());
            ring.advance();
            slot = slot + 1 == M::SLOTS ? 0 : slot + 1;
            produce<M, M::KEYS>(ring, &maps.y[1][!keys], plane, first);
        }
}

template <typename M>
__global__ void __launch_bounds__(3 * 128, 1)
    sweep_by_groups(const __grid_constant__ sweeps g, unsigned count,
                    const __grid_constant__ eight_maps maps)
{
    extern __shared__ __align__(1024) char memory[];
    typename M::of_own own{(unsigned)__cvta_generic_to_shared(memory)};
    typename M::of_tiles ring{own.base + M::TILES};
    unsigned *numbers = (unsigned *)(memory + M::NUMBERS), slot = 0;
    if (threadIdx.x == 0)
        set_up(own), set_up(ring), publish_barriers();
    __syncthreads();
    await_earlier_kernel();
    if (__shfl_sync(~0U, threadIdx.x / 128, 0) == 2) {
        give_up_registers<24>();
        for (unsigned n = 0; threadIdx.x % 128 == 0 && n < count;) {
            n = atomicAdd((unsigned *)g.verdicts, 1);
            sweep t = sweep_of<M::QUERIES>(g, min(n, count - 1));
            if (n < count && !g.is_fit(t.head(g, 0)))
                continue;
            wait(own.empty(), own.lap ^ 1);
            numbers[own.stage] = n;
            n < count ? produce_sweep<M>(g, t, maps, own, ring, slot)
                      : arrive(own.full());
            own.advance();
        }
    } else {
        take_registers<240>();
        for (;;) {
            auto mine = take(own);
            unsigned n = threadIdx.x % 32 == 0 ? numbers[mine.stage] : 0;
            if (n = __shfl_sync(~0U, n, 0); n >= count)
                break;
            sweep t = sweep_of<M::QUERIES>(g, n);
            if (t.of_keys)
                consume_sweep<M, true>(g, t, mine, ring, slot, memory);
            else
                consume_sweep<M, false>(g, t, mine, ring, slot, memory);
        }
    }
}

template <typename M> static void launch(pp_call *call, const sweeps &g)
{
    eight_maps maps;
    for (int e = 0; e < 4; e++) {
        int others = e / 2, keys = e % 2;
        size_t planes = 2UL * g.h.count / (keys ? g.h.group : 1),
               lines = keys ? g.h.n : g.h.m;
        unsigned in_tile = others ? M::KEYS : M::QUERIES;
        maps.x[others][keys] = map_of(call, g.x[keys], planes, lines, in_tile);
        maps.y[others][keys] = map_of(call, g.y[keys], planes, lines, in_tile);
    }
    unsigned count = sweeps_in<M::QUERIES>(g),
             bytes = M::NUMBERS + 4 * M::OWNED;
    if (pp_allow_shared(call, sweep_by_groups<M>, bytes))
        launch_early(call, sweep_by_groups<M>,
                     smaller(count, call->multiprocessors), 3 * 128, bytes, g,
                     count, maps);
}

void pp_sweep_in_halves(pp_call *call, const sweeps &g)
{
    g.h.dk <= 64 && g.h.dv <= 64 ? launch<backward_tiles<64>>(call, g)
                                 : launch<backward_tiles<128>>(call, g);
}
