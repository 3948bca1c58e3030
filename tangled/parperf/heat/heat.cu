// Tangled from the chapter stencil; edit that.
#include "parperf/core/call.cuh"
#include "parperf/heat/heat.h"

constexpr int TALL = 16, THREADS = 128;

static __global__ void one_step(trip g, unsigned across)
{
    int x = (int)(blockIdx.x % across * THREADS + threadIdx.x);
    int top = (int)(blockIdx.x / across) * TALL;
    if (x >= g.columns)
        return;
    // do one step for TALL cells of column x
    int bottom = (int)g.rows - 1, right = (int)g.columns - 1;
    float c[TALL + 2], w[TALL], e[TALL];
    for (int j = 0; j < TALL + 2; j++)
        c[j] = g.in[min(max(top + j - 1, 0), bottom) * g.in_pitch + x];
    for (int j = 0; j < TALL; j++) {
        const float *row = g.in + min(top + j, bottom) * g.in_pitch;
        w[j] = row[max(x - 1, 0)], e[j] = row[min(x + 1, right)];
    }
#pragma unroll
    for (int j = 0, y = top; j < TALL; j++, y++) {
        float next = HEATED(c[j + 1], c[j], c[j + 2], w[j], e[j], g.rate);
        if (y <= bottom)
            g.out[y * g.out_pitch + x] = on_border(g, y, x) ? c[j + 1] : next;
    }
}

template <bool NEAR_BORDER>
__device__ float4 load_four(const trip &g, int y, int x)
{
    const float *p = g.in + y * (ptrdiff_t)g.in_pitch + x;
    if (!NEAR_BORDER && ((uintptr_t)g.in | 4 * g.in_pitch) % 16 == 0)
        return *(const float4 *)p;
    auto at = [&](int i) {
        return !NEAR_BORDER || in_grid(g, y, x + i) ? p[i] : 0;
    };
    return make_float4(at(0), at(1), at(2), at(3));
}

template <bool NEAR_BORDER>
__device__ void store_four(const trip &g, int y, int x, float4 v)
{
    float *p = g.out + y * g.out_pitch + x, cells[] = {v.x, v.y, v.z, v.w};
    if (!NEAR_BORDER && ((uintptr_t)g.out | 4 * g.out_pitch) % 16 == 0)
        *(float4 *)p = v;
    else
        for (int i = 0; i < 4; i++)
            if (!NEAR_BORDER || x + i < (int)g.columns)
                p[i] = cells[i];
}

static __device__ float4 keep_border(const trip &g, int y, int x, float4 old,
                                     float4 v)
{
    int last = (int)g.columns - 1 - x;
    bool all = y == 0 || y == (int)g.rows - 1;
    return make_float4(all || last == 0 || x == 0 ? old.x : v.x,
                       all || last == 1 ? old.y : v.y,
                       all || last == 2 ? old.z : v.z,
                       all || last == 3 ? old.w : v.w);
}

template <int DEPTH, bool NEAR_BORDER>
__device__ void down_a_strip(const trip &g, int x, int top, int end, bool own)
{
    float4 north[DEPTH] = {}, centre[DEPTH] = {}, coming[3];
    float r = g.rate;
    for (int j = 0; j < 3; j++)
        coming[j] = load_four<NEAR_BORDER>(g, top - DEPTH + j, x);
    for (int y = top - DEPTH; y < end + DEPTH;)
#pragma unroll
        for (int j = 0; j < 3; j++, y++) {
            float4 row = coming[j];
            coming[j] = load_four<NEAR_BORDER>(g, y + 3, x);
            // pass a row through the stages
#pragma unroll
            for (int stage = 0; stage < DEPTH; stage++) {
                float4 n = north[stage], c = centre[stage], s = row;
                float w = __shfl_up_sync(~0U, c.w, 1),
                      e = __shfl_down_sync(~0U, c.x, 1);
                row = make_float4(HEATED(c.x, n.x, s.x, w, c.y, r),
                                  HEATED(c.y, n.y, s.y, c.x, c.z, r),
                                  HEATED(c.z, n.z, s.z, c.y, c.w, r),
                                  HEATED(c.w, n.w, s.w, c.z, e, r));
                if (NEAR_BORDER)
                    row = keep_border(g, y - stage - 1, x, c, row);
                north[stage] = c, centre[stage] = s;
            }
            if (own && y - DEPTH >= top && y - DEPTH < end)
                store_four<NEAR_BORDER>(g, y - DEPTH, x, row);
        }
}

template <int DEPTH>
static __global__
__launch_bounds__(THREADS, 3) void pipelined(trip g, unsigned strips, int band)
{
    constexpr int HALO = (DEPTH + 3) / 4 * 4;
    unsigned warp = __shfl_sync(~0U, blockIdx.x * 4 + threadIdx.x / 32, 0);
    int left = (int)(warp % strips) * (128 - 2 * HALO) - HALO;
    int top = (int)(warp / strips) * band, end = min(top + band, (int)g.rows);
    int place = (int)threadIdx.x % 32 * 4;
    bool own = place >= HALO && place < 128 - HALO;
    if (left > 0 && left + 128 < g.columns && top > DEPTH &&
        end + DEPTH + 6 < g.rows)
        down_a_strip<DEPTH, false>(g, left + place, top, end, own);
    else if (top < end)
        down_a_strip<DEPTH, true>(g, left + place, top, end, own);
}

static void launch_trip(trip g, void *context)
{
    pp_call *call = (pp_call *)context;
    if (g.steps == 1) {
        unsigned across = tiles_in(g.columns, THREADS);
        pp_launch(call, one_step, across * tiles_in(g.rows, TALL), THREADS, 0,
                  g, across);
        return;
    }
    size_t strips = tiles_in(g.columns, 128 - 8 * tiles_in(g.steps, 4));
    size_t band = g.rows * strips / (12 * call->multiprocessors) + 8;
    band = smaller(band, 128);
    auto kernel = g.steps == 12  ? pipelined<12>
                  : g.steps == 8 ? pipelined<8>
                  : g.steps == 4 ? pipelined<4>
                                 : pipelined<2>;
    size_t blocks = tiles_in(strips * tiles_in(g.rows, band), 4);
    pp_launch(call, kernel, blocks, THREADS, 0, g, strips, (int)band);
}

pp_status pp_heat_cuda(const pp_gpu *gpu, struct trip g, size_t steps,
                       int deepest)
{
    pp_call call = pp_begin(gpu);
    if (!g.rows || !g.columns || !pp_ok(&call))
        return pp_end(&call);
    size_t pitch = 32 * tiles_in(g.columns, 32);
    bool needs_spare = trips_for(steps, deepest) > 1;
    float *spare =
        (float *)pp_work(&call, needs_spare ? 4 * pitch * g.rows : 0);
    if (steps == 0)
        pp_ok(&call, cudaMemcpy2DAsync(g.out, 4 * g.out_pitch, g.in,
                                       4 * g.in_pitch, 4 * g.columns, g.rows,
                                       cudaMemcpyDeviceToDevice, call.stream));
    if (pp_ok(&call))
        in_trips(g, steps, deepest, spare, pitch, launch_trip, &call);
    return pp_end(&call);
}
