// Tangled from the chapter flash-attention; edit that.
#include "parperf/attention/halves.cuh"
#include "parperf/ptx/dependent_launch.cuh"
#include "parperf/attention/staged.cuh"

constexpr unsigned MEASURED = 32; // rows for each thread

static __global__ void measure(const __grid_constant__ staged g)
{
    let_next_kernel_start();
    // find this thread's column, its rows, and where they start
    size_t number = (size_t)blockIdx.x * blockDim.x + threadIdx.x;
    size_t run = number / (g.h.dk + g.h.dv), runs = (g.h.n - 1) / MEASURED + 1;
    unsigned column = number % (g.h.dk + g.h.dv);
    if (run >= g.h.count / g.h.group * runs)
        return;
    unsigned head = (unsigned)run / (unsigned)runs; // of keys
    bool of_v = column >= g.h.dk;
    matrix<float> x = of_v ? values_of<float>(g.h, head * g.h.group)
                           : keys_of<float>(g.h, head * g.h.group);
    unsigned first = (run - head * runs) * MEASURED,
             rows = x.rows - min(first, x.rows);
    column -= of_v ? g.h.dk : 0;
    const float *from = x.start + first * x.pitch + column;
    unsigned abs_max = 0;
#pragma unroll
    for (unsigned j = 0; j < MEASURED; j++)
        if (j < rows)
            abs_max = max(abs_max, __float_as_uint(fabsf(from[j * x.pitch])));
    atomicMax((unsigned *)g.maxima_of(head, of_v) + column, abs_max);
}

constexpr unsigned CUTTERS = 256; // threads in a block

static __device__ void cut_row(const staged &g, const operand &to,
                               unsigned block, bool queries, bool values)
{
    // find the row, and read this lane's x and their maxima
    unsigned d = values ? g.h.dv : g.h.dk, lines = queries ? g.h.m : g.h.n;
    unsigned team = team_for(d), piece = threadIdx.x & (team - 1);
    unsigned row = block * (CUTTERS / team) + threadIdx.x / team;
    unsigned head = row / lines, line = row - head * lines;
    unsigned of_queries = queries ? head : head * g.h.group;
    bool inside = of_queries < g.h.count && 8 * piece < d;
    of_queries = min(of_queries, g.h.count - 1);
    matrix<float> from = queries  ? queries_of<float>(g.h, of_queries)
                         : values ? values_of<float>(g.h, of_queries)
                                  : keys_of<float>(g.h, of_queries);
    float x[8], maxima[8];
    read_eight(x, from.start + line * from.pitch + 8UL * piece,
               inside && line < from.rows ? (int)(d - 8 * piece) : 0);
    await_earlier_kernel();
    read_eight(maxima,
               g.maxima_of(of_queries / g.h.group, values) + 8UL * piece,
               inside ? 8 : 0);
    for (int e = 0; e < 8; e++)
        x[e] *= queries ? unit_of(maxima[e]) : lift_for(maxima[e]);
    if (queries) {
        unsigned abs_max = 0;
        for (float y : x)
            abs_max = max(abs_max, __float_as_uint(fabsf(y)));
        for (unsigned gap = team / 2; gap > 0; gap /= 2)
            abs_max = max(abs_max, __shfl_xor_sync(~0U, abs_max, (int)gap));
        for (float &y : x)
            y *= lift_for(__uint_as_float(abs_max));
        double factor = g.h.scale * unit_of(__uint_as_float(abs_max)) * 0x1p-28;
        if (inside && piece == 0)
            g.factors[row] = fmaxf((float)factor, 0x1p-100F);
    }
    // store the high and the low piece
    uint4 high, low,
        *place =
            (uint4 *)(to.start + head * to.at.batch + line * to.at.row) + piece;
    cut_eight(x, high, low);
    if (inside)
        place[0] = high, place[to.at.head / 16] = low;
}

static __global__ void cut(const __grid_constant__ staged g, unsigned of_k,
                           unsigned of_v)
{
    let_next_kernel_start();
    unsigned b = blockIdx.x, pair = min(of_k, of_v), both = of_k + of_v;
    bool values = b < 2 * pair ? b % 2 : of_v > of_k;
    unsigned done = b < 2 * pair ? b / 2 : b - pair;
    if (b >= both)
        cut_row(g, g.q, b - both, true, false);
    else if (values)
        cut_row(g, g.v, of_v - 1 - done, false, true);
    else
        cut_row(g, g.k, of_k - 1 - done, false, false);
}

static void cut_all(pp_call *call, const staged &g)
{
    auto blocks = [&](size_t rows, unsigned d) {
        return (unsigned)tiles_in(rows, CUTTERS / team_for(d));
    };
    size_t of_keys = g.h.count / g.h.group,
           runs = of_keys * tiles_in(g.h.n, MEASURED);
    unsigned of_q = blocks((size_t)g.h.count * g.h.m, g.h.dk);
    unsigned of_k = blocks(of_keys * g.h.n, g.h.dk),
             of_v = blocks(of_keys * g.h.n, g.h.dv);
    size_t measurers = tiles_in(runs * (g.h.dk + g.h.dv), 256);
    size_t bytes = bytes_in_area(&g.h, MAXIMA);
    if (pp_ok(call) &&
        pp_ok(call, cudaMemsetAsync(g.maxima, 0, bytes, call->stream)))
        pp_launch(call, measure, measurers, 256, 0, g);
    launch_early(call, cut, of_q + of_k + of_v, CUTTERS, 0, g, of_k, of_v);
}

static __global__ void pad_rows(operand to, operand from, unsigned count,
                                unsigned lines)
{
    unsigned row = blockIdx.x * blockDim.y + threadIdx.y, head = row / lines;
    auto *x = (const uint16_t *)from.line(head, row % lines);
    auto *y = (uint16_t *)to.line(head, row % lines);
    for (unsigned t = threadIdx.x; head < count && 2 * t < to.width; t += 32)
        y[t] = 2 * t < from.width ? x[t] : 0;
}

static void pad(pp_call *call, operand to, operand from, unsigned count,
                unsigned lines)
{
    pp_launch(call, pad_rows, tiles_in((size_t)count * lines, 8), dim3(32, 8),
              0, to, from, count, lines);
}

staged pp_in_place(const heads &h)
{
    size_t each = element_bytes(h.precision);
    staged g = {};
    g.h = h, g.factor = fmaxf((float)h.scale, 0x1p-100F);
    g.q = in_place(h.q, h.of_q, each, h.dk);
    g.k = in_place(h.k, h.of_k, each, h.dk);
    g.v = in_place(h.v, h.of_v, each, h.dv);
    return g;
}

staged pp_stage_heads(pp_call *call, const heads &h)
{
    staged g = pp_in_place(h);
    operand *each[] = {&g.q, &g.k, &g.v};
    // decide which matrices are copied, and find the areas
    bool floats = h.precision == PP_FP32, copied[3];
    size_t starts[AREAS + 1] = {};
    for (int x = Q_COPY; x <= V_COPY; x++)
        copied[x] = floats || !each[x]->aligned || !each[x]->at.batch ||
                    !each[x]->at.head;
    for (int area = 0; area < AREAS; area++) {
        bool used = area > V_COPY || copied[area];
        starts[area + 1] = starts[area] + (used ? bytes_in_area(&h, area) : 0);
    }
    char *work = (char *)pp_work(call, starts[AREAS]), *areas[AREAS];
    for (int area = 0; area < AREAS; area++)
        areas[area] = work ? work + starts[area] : NULL;
    g.partial = areas[PARTIAL], g.redo = (bool *)areas[REDO];
    g.maxima = (float *)areas[MAXIMA], g.factors = (float *)areas[FACTORS];
    for (int x = Q_COPY; x <= V_COPY; x++) {
        operand from = *each[x];
        size_t lines = x == Q_COPY ? h.m : h.n, d = x == V_COPY ? h.dv : h.dk;
        if (copied[x])
            *each[x] = dense(areas[x], lines,
                             padded(d) * (h.precision == PP_FP64 ? 8UL : 2),
                             floats ? 2 : 1);
        if (copied[x] && !floats)
            pad(call, *each[x], from, x == Q_COPY ? h.count : h.count / h.group,
                lines);
    }
    if (floats)
        cut_all(call, g);
    return g;
}
