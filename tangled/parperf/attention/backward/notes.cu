// Tangled from the chapter training; edit that.
#include "parperf/attention/backward/sweeps.cuh"

struct four_rows {
    float x[4][8];
    unsigned team = blockDim.x / 16, piece = threadIdx.x & (team - 1), line0;

    __device__ four_rows(const matrix<float> &from, unsigned first)
        : line0(first + threadIdx.x / team * 4)
    {
        for (unsigned r = 0; r < 4; r++)
            read_eight(
                x[r], from.start + (line0 + r) * from.pitch + 8UL * piece,
                line0 + r < from.rows ? (int)(from.columns - 8 * piece) : 0);
    }

    template <typename T, typename Join>
    __device__ T across_team(T y, Join join) const
    {
        for (unsigned gap = team / 2; gap > 0; gap /= 2)
            y = join(y, __shfl_xor_sync(~0U, y, (int)gap));
        return y;
    }

    // Stores their halves, and sets their units. Returns whether they are fit.
    __device__ bool cut(float (&units)[4], const operand &to, unsigned matrix,
                        unsigned lines)
    {
        unsigned tiny_in[8] = {}; // each column
        bool fit = true;
#pragma unroll
        for (unsigned r = 0; r < 4; r++) {
            unsigned bits = 0,
                     counts = 0; // of tiny ones, and above them of any
            for (float y : x[r])
                bits = max(bits, __float_as_uint(fabsf(y)));
            float top = __uint_as_float(across_team(bits, larger()));
            for (int e = 0; e < 8; e++) {
                bool any = x[r][e] != 0,
                     tiny = any && fabsf(x[r][e] *= lift_for(top)) < 0x1p-3F;
                counts += (any << 16) + tiny, tiny_in[e] += tiny;
            }
            counts = across_team(counts, added());
            fit &= top < 0x1p40F && 2 * (counts & 0xffff) <= counts >> 16;
            units[r] = unit_of(top) * 0x1p-14F;
            uint4 high, low,
                *place = (uint4 *)(to.start + matrix * to.at.batch +
                                   (line0 + r) * to.at.row) +
                         piece;
            cut_eight(x[r], high, low);
            if (line0 + r < lines && 16 * piece < to.width)
                place[0] = high, place[to.at.head / 16] = low;
        }
        for (unsigned rows : tiny_in)
            fit &= rows < 3;
        return fit;
    }
};

static __device__ note note_of_query(const heads &h, size_t head, unsigned i,
                                     float delta)
{
    size_t at = head * h.log_sums_pitch + i;
    double given = i >= h.m          ? INFINITY
                   : h.long_log_sums ? ((const double *)h.log_sums)[at]
                                     : ((const float *)h.log_sums)[at];
    float rounded = (float)(given * M_LOG2E);
    float size = fabsf(rounded),
          slack = size > 0x1p16F && size < INFINITY ? size * 0x1p-21F : 0;
    return {{slack},
            rounded,
            exp2f(fminf((float)(rounded - given * M_LOG2E), 1)),
            delta};
}

ANYWHERE unsigned noted_tiles(unsigned lines, bool cut)
{
    return (cut ? noted_lines(lines) : lines + NOTED - 1) / NOTED;
}

template <bool OF_KEYS, bool CUT>
__device__ void take_notes_of(const sweeps &g, unsigned block)
{
    const heads &h = g.h;
    unsigned lines = OF_KEYS ? h.n : h.m, tiles = noted_tiles(lines, CUT);
    unsigned number = block / tiles, first = block % tiles * NOTED;
    unsigned head = OF_KEYS ? number * h.group : number;
    side_of<OF_KEYS> own(g, head);
    four_rows y(own.y, first);
    float deltas[4] = {}, units[4] = {1, 1, 1, 1}, shares[4] = {1, 1, 1, 1},
          demand = 0;
    if (!OF_KEYS) {
        four_rows r({(const float *)h.r + offset_of(h.of_r, head, 0),
                     h.of_r.row, h.m, h.dv},
                    first);
        for (int e = 0; e < 32; e++)
            deltas[e / 8] += y.x[e / 8][e % 8] * r.x[e / 8][e % 8];
        for (float &delta : deltas)
            delta = y.across_team(delta, added());
    }
    if (CUT) {
        four_rows x(own.x, first);
        bool fit = y.cut(shares, g.y[OF_KEYS], number, lines);
        demand =
            x.cut(units, g.x[OF_KEYS], number, lines) && fit ? 0 : INFINITY;
    }
    if (unsigned r = y.piece; r < 4) {
        auto mine = [r](const float *x) {
            return r < 2 ? (r ? x[1] : x[0]) : r == 2 ? x[2] : x[3];
        };
        note n = OF_KEYS ? note{{0}, 0, 1, 0}
                         : note_of_query(h, head, y.line0 + r, mine(deltas));
        float *to = g.notes_of(OF_KEYS, head, y.line0 + r),
              size = fabsf(n.log_sum);
        if (CUT && !OF_KEYS) {
            float *plain = g.plain_notes + (to - g.notes[0]);
            plain[0] = n.slack, plain[NOTED] = n.log_sum;
            plain[2L * NOTED] = n.share, plain[3L * NOTED] = n.delta;
        }
        to[0] = CUT ? mine(units) : n.slack, to[NOTED] = n.log_sum;
        to[2L * NOTED] = n.share * mine(shares),
                to[3L * NOTED] = n.delta / mine(shares);
        float asked = mine(units) * (float)h.scale * (float)h.dk * 0x1p13F /
                      fmaxf(1, size);
        bool tame =
            (size <= 0x1p14F || n.log_sum == INFINITY) && isfinite(n.delta);
        demand = fmaxf(demand, OF_KEYS ? mine(units) : tame ? asked : INFINITY);
    }
    if (demand = across_lanes<32>(demand, larger());
        CUT && threadIdx.x % 32 == 0)
        atomicMax((unsigned *)g.verdict_of(head) + OF_KEYS,
                  __float_as_uint(demand));
}

template <bool CUT>
__global__ void __launch_bounds__(CUT ? 256 : 512)
    take_notes(const __grid_constant__ sweeps g, unsigned of_queries)
{
    let_next_kernel_start();
    if (blockIdx.x < of_queries)
        take_notes_of<false, CUT>(g, blockIdx.x);
    else if constexpr (CUT)
        take_notes_of<true, true>(g, blockIdx.x - of_queries);
}

void pp_take_notes(pp_call *call, sweeps &g, bool cut)
{
    const heads &h = g.h;
    size_t starts[BACKWARD_AREAS + 1] = {};
    for (int area = 0; area < BACKWARD_AREAS; area++) {
        bool used =
            area < GRADIENTS ? g.parts[area] > 1 : cut || area == PLAIN_NOTES;
        starts[area + 1] =
            starts[area] + (used ? bytes_for_backward(&g, area) : 0);
    }
    char *work = (char *)pp_work(call, starts[BACKWARD_AREAS]);
    if (!pp_ok(call))
        return;
    for (int which = 0; which < GRADIENTS; which++)
        g.partial[which] = (float *)(work + starts[which]);
    for (int keys = 0; keys < 2; keys++) {
        size_t lines = keys ? h.n : h.m;
        g.notes[keys] = (float *)(work + starts[QUERY_NOTES + keys]);
        g.x[keys] = dense(work + starts[keys ? CUT_K : CUT_Q], lines,
                          2UL * padded(h.dk), 2);
        g.y[keys] = dense(work + starts[keys ? CUT_V : CUT_DR], lines,
                          2UL * padded(h.dv), 2);
    }
    g.plain_notes = (float *)(work + starts[PLAIN_NOTES]);
    g.notes[0] = cut ? g.notes[0] : g.plain_notes;
    auto clear = [&](float *x, size_t bytes) {
        pp_ok(call, cudaMemsetAsync(x, 0, bytes, call->stream));
    };
    size_t rows = (size_t)g.planes * h.m, parts = g.parts[DBIAS];
    if (g.dbias && g.adds_bias && parts > 1)
        clear(g.partial[DBIAS], parts * rows * h.n * sizeof(float));
    else if (g.dbias && g.adds_bias)
        clear(g.dbias, rows * g.of[DBIAS].row * sizeof(float));
    if (cut)
        clear(g.verdicts = (float *)(work + starts[VERDICTS]),
              bytes_for_backward(&g, VERDICTS));
    unsigned of_queries = h.count * noted_tiles(h.m, cut);
    unsigned of_keys = cut ? h.count / h.group * noted_tiles(h.n, cut) : 0;
    unsigned team = team_for(cut && h.dk > h.dv ? h.dk : h.dv);
    if (of_queries)
        pp_launch(call, cut ? take_notes<true> : take_notes<false>,
                  of_queries + of_keys, 16 * (team < 4 ? 4 : team), 0, g,
                  of_queries);
}
