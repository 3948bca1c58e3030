// Tangled from the chapter flash-attention; edit that.
#include "parperf/attention/halves.cuh"
#include "parperf/ptx/dependent_launch.cuh"
#include "parperf/attention/staged.cuh"

constexpr unsigned MEASURED = 32; // rows for each thread

static __global__ void measure(staged g)
{
    let_next_kernel_start();
    // find this thread's column, its rows, and where they start
    size_t number = (size_t)blockIdx.x * blockDim.x + threadIdx.x;
    size_t run = number / (g.h.dk + g.h.dv), runs = (g.h.n - 1) / MEASURED + 1;
    unsigned column = number % (g.h.dk + g.h.dv);
    if (run >= g.h.count * runs)
        return;
    unsigned head = (unsigned)run / (unsigned)runs;
    unsigned first = (run - head * runs) * MEASURED, rows = g.h.n - first;
    bool of_v = column >= g.h.dk;
    size_t width = of_v ? g.h.dv : g.h.dk;
    column -= of_v ? g.h.dk : 0;
    const float *from = (const float *)(of_v ? g.h.v : g.h.k) +
                        ((size_t)head * g.h.n + first) * width + column;
    unsigned abs_max = 0;
#pragma unroll
    for (unsigned j = 0; j < MEASURED; j++)
        if (j < rows)
            abs_max = max(abs_max, __float_as_uint(fabsf(from[j * width])));
    atomicMax((unsigned *)g.maxima_of(head, of_v) + column, abs_max);
}

constexpr unsigned CUTTERS = 256; // threads in a block

// 2^14 over the unit of x, from its exponent.
static __device__ float lift_for(float x)
{
    return __uint_as_float(((2U * 127 + 14) << 23) -
                           __float_as_uint(unit_of(x)));
}

ANYWHERE unsigned team_for(const operand &to)
{
    unsigned team = 1;
    while (team < to.width)
        team *= 2;
    return team;
}

static __device__ void read_eight(float (&x)[8], const float *from, int left)
{
    if (left >= 8 && (uintptr_t)from % 16 == 0) {
        float4 both[] = {((const float4 *)from)[0], ((const float4 *)from)[1]};
        memcpy(x, both, sizeof both);
    } else {
        for (int e = 0; e < 8; e++)
            x[e] = e < left ? from[e] : 0;
    }
}

static __device__ void cut_row(const staged &g, const void *matrix,
                               const operand &to, unsigned block, bool queries,
                               bool values)
{
    // find the row, and read this lane's x and their maxima
    unsigned team = team_for(to), piece = threadIdx.x & (team - 1);
    unsigned row = block * (CUTTERS / team) + threadIdx.x / team;
    unsigned head = row / to.lines, d = values ? g.h.dv : g.h.dk;
    bool inside = head < g.h.count && piece < to.width;
    float x[8], maxima[8];
    read_eight(x, (const float *)matrix + (size_t)row * d + 8UL * piece,
               inside ? (int)(d - 8 * piece) : 0);
    await_earlier_kernel();
    read_eight(maxima, g.maxima_of(head, values) + 8UL * piece, inside ? 8 : 0);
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
    uint4 high, low;
    cut_pair(x[0], x[1], high.x, low.x), cut_pair(x[2], x[3], high.y, low.y);
    cut_pair(x[4], x[5], high.z, low.z), cut_pair(x[6], x[7], high.w, low.w);
    if (inside) {
        to.line(2UL * head, row - head * to.lines)[piece] = high;
        to.line(2UL * head + 1, row - head * to.lines)[piece] = low;
    }
}

static __global__ void cut(staged g, unsigned of_k, unsigned of_v)
{
    let_next_kernel_start();
    unsigned b = blockIdx.x, pair = min(of_k, of_v), both = of_k + of_v;
    bool values = b < 2 * pair ? b % 2 : of_v > of_k;
    unsigned done = b < 2 * pair ? b / 2 : b - pair;
    if (b >= both)
        cut_row(g, g.h.q, g.q, b - both, true, false);
    else if (values)
        cut_row(g, g.h.v, g.v, of_v - 1 - done, false, true);
    else
        cut_row(g, g.h.k, g.k, of_k - 1 - done, false, false);
}

static void cut_all(pp_call *call, const staged &g)
{
    auto blocks = [&](const operand &x) {
        size_t rows = (size_t)g.h.count * x.lines;
        return (unsigned)tiles_in(rows, CUTTERS / team_for(x));
    };
    size_t runs = g.h.count * tiles_in(g.h.n, MEASURED);
    size_t measurers = tiles_in(runs * (g.h.dk + g.h.dv), 256);
    size_t bytes = bytes_in_area(&g.h, MAXIMA);
    if (pp_ok(call) &&
        pp_ok(call, cudaMemsetAsync(g.maxima, 0, bytes, call->stream)))
        pp_launch(call, measure, measurers, 256, 0, g);
    launch_early(call, cut, blocks(g.q) + blocks(g.k) + blocks(g.v), CUTTERS, 0,
                 g, blocks(g.k), blocks(g.v));
}

template <typename T>
__global__ void pad_rows(T *to, const T *from, size_t rows, unsigned width)
{
    size_t row = (size_t)blockIdx.x * blockDim.y + threadIdx.y;
    for (unsigned t = threadIdx.x; row < rows && t < padded(width); t += 32)
        to[row * padded(width) + t] = t < width ? from[row * width + t] : T();
}

static void pad(pp_call *call, const heads &h, const operand &to,
                const void *from, unsigned width)
{
    size_t rows = (size_t)h.count * to.lines;
    auto launch = [&](auto zero) {
        using T = decltype(zero);
        pp_launch(call, pad_rows<T>, tiles_in(rows, 8), dim3(32, 8), 0,
                  (T *)to.pieces, (const T *)from, rows, width);
    };
    if (pp_ok(call))
        h.precision == PP_FP16 ? launch(uint16_t()) : launch(0.0);
}

staged pp_stage_heads(pp_call *call, const heads &h)
{
    // decide which matrices are copied, and find the areas
    const void *given[] = {h.q, h.k, h.v};
    unsigned widths[] = {h.dk, h.dk, h.dv};
    bool floats = h.precision == PP_FP32, copied[3];
    size_t in_piece = h.precision == PP_FP64 ? 2 : 8, starts[AREAS + 1] = {};
    for (int x = Q_COPY; x <= V_COPY; x++)
        copied[x] = floats || (uintptr_t)given[x] % 16 || widths[x] % in_piece;
    for (int area = 0; area < AREAS; area++) {
        bool used = area > V_COPY || copied[area];
        starts[area + 1] = starts[area] + (used ? bytes_in_area(&h, area) : 0);
    }
    char *work = (char *)pp_work(call, starts[AREAS]), *areas[AREAS];
    for (int area = 0; area < AREAS; area++)
        areas[area] = work ? work + starts[area] : NULL;
    staged g = {};
    g.h = h, g.factor = fmaxf((float)h.scale, 0x1p-100F);
    g.partial = areas[PARTIAL], g.redo = (bool *)areas[REDO];
    g.maxima = (float *)areas[MAXIMA], g.factors = (float *)areas[FACTORS];
    operand *each[] = {&g.q, &g.k, &g.v};
    for (int x = Q_COPY; x <= V_COPY; x++) {
        unsigned pitch = copied[x] ? padded(widths[x]) : widths[x];
        *each[x] = {(uint4 *)(copied[x] ? areas[x] : given[x]),
                    x == Q_COPY ? h.m : h.n, pitch / (unsigned)in_piece};
        if (copied[x] && !floats)
            pad(call, h, *each[x], given[x], widths[x]);
    }
    if (floats)
        cut_all(call, g);
    return g;
}
