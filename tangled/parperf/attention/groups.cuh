// Tangled from the chapter flash-attention; edit that.
// Attention by wgmma.
#pragma once
#include "parperf/attention/strips.cuh"
#include "parperf/gemm/tensor/groups.cuh"

template <int BYTES, int COUNT, int BARRIERS> struct ring_of {
    static constexpr int STAGE = BYTES, STAGES = COUNT, RING = BARRIERS;
};

enum manner { IN_ORDER, SKEWED, HOPEFUL };

template <typename T, int D, manner HOW>
struct by_wgmma : shape<T, D, D, 8, D <= 128 ? 128 : 64> {
    using S = typename by_wgmma::shape;
    static constexpr manner MANNER = HOW;
    static constexpr bool TAKES_MASKS = S::PARTS == 2;
    static constexpr int K_TILES = D / STEP;
    static constexpr int Q_STAGES = D == 64 ? 2 : 1;
    static constexpr int Q_RING = Q_STAGES * S::Q_BYTES;
    static constexpr int FITTING = (224 * 1024 - Q_RING) / S::K_BYTES;
    static constexpr int STAGES = FITTING < 6 ? FITTING : 6;
    static constexpr int RING = STAGES * S::K_BYTES;
    static constexpr int BYTES = Q_RING + RING + 16 * (STAGES + Q_STAGES);
    using of_tiles = cursor<ring_of<S::K_BYTES, STAGES, RING>>;
    using of_queries =
        cursor<ring_of<S::Q_BYTES, Q_STAGES, BYTES - 16 * Q_STAGES>>;
};

struct three_maps {
    CUtensorMap q, k, v;
};

template <typename M, int LINES>
__device__ void copy_tile(unsigned to, const CUtensorMap *map, uint2 plane,
                          unsigned line, unsigned barrier)
{
    for (int k_tile = 0; k_tile < M::PARTS * M::K_TILES; k_tile++)
        copy_box(to + k_tile * LINES * LINE, map, k_tile % M::K_TILES * STEP,
                 line, plane.x + k_tile / M::K_TILES, plane.y, barrier);
}

template <typename M, int LINES, typename Ring>
__device__ void produce(Ring &at, const CUtensorMap *map, uint2 plane,
                        unsigned line)
{
    wait(at.empty(), at.lap ^ 1);
    arrive_and_expect(at.full(), M::PARTS * M::K_TILES * LINES * LINE);
    copy_tile<M, LINES>(at.a(), map, plane, line, at.full());
    at.advance();
}

template <typename M> struct consumer {
    typename M::of_tiles ring;
    typename M::of_queries q;
    int group;
    unsigned i; // the first query of this warp's strip
    softmax<float> x;
    float total[M::DV / 2];

    __device__ unsigned queries() const
    {
        return q.a() + group * 64 * LINE;
    }
};

template <typename Ring> __device__ void set_up(Ring each)
{
    for (; each.lap == 0; each.advance())
        expect_threads(each.full(), 1), expect_threads(each.empty(), 8);
}

// Waits for the next stage to be full, and moves on.
template <typename Ring> __device__ Ring take(Ring &at)
{
    Ring taken = at;
    wait(at.full(), at.lap);
    at.advance();
    return taken;
}

template <typename Ring> __device__ void release(const Ring &taken)
{
    if (threadIdx.x % 32 == 0)
        arrive(taken.empty());
}

template <typename M>
__device__ void start_scores(float (&s)[M::KEYS / 2], unsigned q, unsigned k,
                             int t0 = 0)
{
    begin_products(s);
    each_product<M::PARTS>([&](int a, int b) {
#pragma unroll
        for (int t = t0; t < t0 + M::RUN; t += 16) {
            auto at = [&](int part, int lines) { // in pieces
                int k_tile = part * M::K_TILES + t / STEP;
                return k_tile * lines * PIECES + t % STEP / 8;
            };
            uint64_t x = describe(q) + at(a, M::QUERIES);
            uint64_t y = describe(k) + at(b, M::KEYS);
            if (t == t0 && b == M::PARTS - 1)
                wgmma<F16, false>(s, x, y);
            else
                wgmma<F16, true>(s, x, y);
        }
    });
    commit_products();
}

template <typename M, bool FRESH, int SUMS, int N>
__device__ void start_pv(float (&sums)[SUMS], unsigned (&p)[M::PARTS][N],
                         unsigned v)
{
    constexpr uint64_t K_TILE_PIECES = M::KEYS * PIECES;
    pin(p);
    begin_products(sums);
    each_product<M::PARTS>([&](int a, int b) {
#pragma unroll
        for (int j = 0; j < 4 * N; j += 16) {
            uint64_t y = describe(v) + (K_TILE_PIECES << 16) +
                         b * M::K_TILES * K_TILE_PIECES + j * PIECES;
            if (FRESH && j == 0 && b == M::PARTS - 1)
                wgmma<F16, false, TRANSPOSED>(sums, p[a] + j / 4, y);
            else
                wgmma<F16, true, TRANSPOSED>(sums, p[a] + j / 4, y);
        }
    });
    commit_products();
}

template <typename M>
__device__ void consume_in_order(consumer<M> &c, const staged &g, const task &t)
{
    for (unsigned step = t.first; step < t.end; step++) {
        float s[M::KEYS / 2];
        auto k = take(c.ring);
        start_scores<M>(s, c.queries(), k.a());
        // wait for the scores, with their second run if there is one
        if constexpr (M::RUN < M::DK) {
            float more[M::KEYS / 2];
            start_scores<M>(more, c.queries(), k.a(), M::RUN);
            await_all_but<0>(more), pin(s);
            for (int e = 0; e < M::KEYS / 2; e++)
                s[e] += more[e];
        } else {
            await_all_but<0>(s);
        }
        release(k);
        if (step + 1 == t.end)
            release(c.q);
        mask<M>(s, g, t, c.i, step * M::KEYS);
        weigh(s, c.x);
        auto v = take(c.ring);
#pragma unroll
        for (int j = 0; j < M::KEYS; j += M::RUN) {
            float fresh[M::DV / 2];
            unsigned p[M::PARTS][M::RUN / 4];
            pack_weights(p, s + j / 2);
            start_pv<M, true>(fresh, p, v.a() + j * LINE);
            await_all_but<0>(fresh);
            if (j + M::RUN == M::KEYS)
                release(v);
            for (int e = 0; e < M::DV / 2; e++)
                c.total[e] =
                    c.total[e] * (j ? 1 : c.x.rescale[e / 2 % 2]) + fresh[e];
        }
    }
}

template <typename M>
__device__ void consume_skewed(consumer<M> &c, const staged &g, const task &t)
{
    float s[M::KEYS / 2];
    unsigned even[1][M::KEYS / 4], odd[1][M::KEYS / 4], step = t.first;
    // score and weigh the first tile
    auto first = take(c.ring);
    start_scores<M>(s, c.queries(), first.a());
    await_all_but<0>(s);
    release(first);
    mask<M>(s, g, t, c.i, t.first * M::KEYS);
    weigh(s, c.x);
    pack_weights(even, s);
    wait(c.ring.full(), c.ring.lap);
    auto go_on = [&](auto &p, auto &next) { // p has the last tile's weights
        c.ring.stage = __shfl_sync(~0U, c.ring.stage, 0);
        auto v = c.ring;
        c.ring.advance();
        if (++step == t.end) {
            // the last tile's PV product
            release(c.q);
            start_pv<M, false>(c.total, p, v.a());
            await_all_but<0>(c.total);
            release(v);
            return false;
        }
        auto k = take(c.ring);
        start_scores<M>(s, c.queries(), k.a());
        start_pv<M, false>(c.total, p, v.a());
        await_all_but<1>(s);
        release(k);
        mask<M>(s, g, t, c.i, step * M::KEYS);
        // turn the scores into the weights next
        bool moved = true;
        if constexpr (M::MANNER == HOPEFUL) {
            float w[M::KEYS / 2];
            moved = !weigh_hopefully(w, s, c.x);
            pack_weights(next, w);
            pin(next);
        }
        if (moved) {
            weigh(s, c.x);
            pack_weights(next, s);
        }
        wait(c.ring.full(), c.ring.lap); // for this tile's values
        await_all_but<0>(c.total);
        release(v);
        if (moved)
            for (int e = 0; e < M::DV / 2; e++)
                c.total[e] *= c.x.rescale[e / 2 % 2];
        return true;
    };
    while (go_on(even, odd) && go_on(odd, even)) {
    }
}

template <typename M, typename Work>
__device__ void for_my_tasks(const staged &g, unsigned tasks, Work work)
{
    for (unsigned n = blockIdx.x, partner = 0; n < tasks;) {
        task t = task_of<M>(g, n, partner);
        partner = g.paired && !partner && 2 * t.i0 >= g.h.m; // not the middle
        n += partner ? 0 : gridDim.x;
        work(t);
    }
}

template <typename M>
__global__ void __launch_bounds__(3 * 128, 1)
    attend_by_groups(const __grid_constant__ staged g, unsigned tasks,
                     const __grid_constant__ three_maps maps)
{
    extern __shared__ __align__(1024) char memory[];
    typename M::of_queries q{(unsigned)__cvta_generic_to_shared(memory)};
    typename M::of_tiles ring{q.base + M::Q_RING};
    // set up both rings' barriers
    if (threadIdx.x == 0)
        set_up(q), set_up(ring), publish_barriers();
    __syncthreads();
    await_earlier_kernel();
    int warp = __shfl_sync(~0U, threadIdx.x / 32, 0), group = warp / 4;
    if (group == 2) {
        give_up_registers<40>();
        if (threadIdx.x % 128 == 0)
            for_my_tasks<M>(g, tasks, [&](const task &t) {
                // produce a task's tiles
                uint2 of_keys = g.k.plane_of<M>(t.head / g.h.group);
                uint2 of_values = g.v.plane_of<M>(t.head / g.h.group);
                for (unsigned step = t.first; step < t.end; step++) {
                    produce<M, M::KEYS>(ring, &maps.k, of_keys, step * M::KEYS);
                    if (step == t.first)
                        produce<M, M::QUERIES>(q, &maps.q,
                                               g.q.plane_of<M>(t.head), t.i0);
                    produce<M, M::KEYS>(ring, &maps.v, of_values,
                                        step * M::KEYS);
                }
            });
    } else {
        take_registers<232>();
        // consume this block's tasks
        consumer<M> c = {ring, q, group, 0, {}, {}};
        for_my_tasks<M>(g, tasks, [&](const task &t) {
            c.i = t.i0 + warp * 16;
            c.x = start_softmax<M>(g, t, c.i);
            for (float &total : c.total)
                total = 0;
            if (t.first < t.end) {
                wait(c.q.full(), c.q.lap);
                if constexpr (M::MANNER == IN_ORDER)
                    consume_in_order(c, g, t);
                else
                    consume_skewed(c, g, t);
                c.q.advance();
            }
            finish_strip<M>(g, t, c.i, c.total, c.x);
        });
    }
}

inline CUtensorMap map_of(pp_call *call, const operand &x, size_t planes,
                          size_t lines, unsigned in_tile)
{
    cuuint64_t size[] = {x.width / 2, lines, x.at.heads, planes / x.at.heads};
    cuuint64_t strides[] = {x.at.row, x.at.head, x.at.batch};
    cuuint32_t box[] = {STEP, in_tile, 1, 1}, every[] = {1, 1, 1, 1};
    static const auto encode = find_encoder();
    CUtensorMap map = {};
    if (pp_ok(call) &&
        (!encode ||
         encode(&map, CU_TENSOR_MAP_DATA_TYPE_FLOAT16, 4, x.start, size,
                strides, box, every, CU_TENSOR_MAP_INTERLEAVE_NONE,
                CU_TENSOR_MAP_SWIZZLE_128B, CU_TENSOR_MAP_L2_PROMOTION_L2_256B,
                CU_TENSOR_MAP_FLOAT_OOB_FILL_NONE)))
        pp_ok(call, cudaErrorNotSupported);
    return map;
}

template <typename M> void launch_groups(pp_call *call, const staged &all)
{
    const heads &h = all.h;
    size_t planes = (size_t)M::PARTS * h.count, n = keys_seen(&h, h.m - 1);
    three_maps maps = {map_of(call, all.q, planes, h.m, M::QUERIES),
                       map_of(call, all.k, planes / h.group, n, M::KEYS),
                       map_of(call, all.v, planes / h.group, n, M::KEYS)};
    size_t wave = call->multiprocessors,
           pairs = h.count * tiles_in(h.m, 2UL * M::QUERIES);
    bool even = (double)pairs > 0.8 * (double)(tiles_in(pairs, wave) * wave);
    if (pp_allow_shared(call, attend_by_groups<M>, M::BYTES))
        run_tasks<M>(call, all, [&](staged g, unsigned tasks) {
            g.paired = h.causal && h.m <= h.n && even && g.splits == 1;
            bool alike = g.paired || !(h.causal || h.lengths);
            tasks = g.paired ? pairs : tasks;
            launch_early(call, attend_by_groups<M>,
                         alike ? smaller(tasks, wave) : tasks, 3 * 128,
                         M::BYTES, g, tasks, maps);
        });
}
