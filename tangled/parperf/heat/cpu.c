// Tangled from the chapter stencil; edit that.
#include "parperf/heat/heat.h"
#include "parperf/peak/peak.h"
#include <omp.h>
#include <stdlib.h>
#include <string.h>
#ifdef __SSE__
#include <immintrin.h>
#endif

enum { LANES = VECTOR_BYTES / sizeof(float) };
typedef float vector
    __attribute__((vector_size(VECTOR_BYTES), aligned(4), may_alias));

static inline vector load(const float *p)
{
    return *(const vector *)p;
}

#if defined __AVX512F__
#define STREAM _mm512_stream_ps
#elif defined __AVX__
#define STREAM _mm256_stream_ps
#elif defined __SSE__
#define STREAM _mm_stream_ps
#else
#define STREAM(p, v) (*(vector *)(p) = (v))
#define _mm_sfence() (void)0
#endif

static inline void store(float *p, vector v, bool streaming)
{
    if (streaming)
        STREAM(p, v);
    else
        *(vector *)p = v;
}

static inline __attribute__((always_inline)) void
step_span(float *out, const float *north, const float *c, const float *south,
          ptrdiff_t count, float r, bool streaming)
{
#define AT(x)                                                   \
    HEATED(load(c + (x)), load(north + (x)), load(south + (x)), \
           load(c + (x)-1), load(c + (x) + 1), r)
    for (ptrdiff_t x = 0; x < count && count < LANES; x++)
        out[x] = HEATED(c[x], north[x], south[x], c[x - 1], c[x + 1], r);
    if (count < LANES)
        return;
    vector head = AT(0), tail = AT(count - LANES);
    ptrdiff_t start = (ptrdiff_t)(-(uintptr_t)out / sizeof(float) % LANES), x;
#pragma GCC unroll 2
    for (x = start; x + LANES <= count; x += LANES)
        store(out + x, AT(x), streaming);
    if (start > 0)
        store(out, head, false);
    if (x < count)
        store(out + count - LANES, tail, false);
}

static void step_part(const struct trip *g, float *out, const float *north,
                      const float *c, const float *south, ptrdiff_t y,
                      ptrdiff_t from, ptrdiff_t to, bool streaming)
{
    if (y == 0 || y == g->rows - 1) {
        memcpy(out, c, (to - from) * sizeof(float));
        return;
    }
    ptrdiff_t i = from == 0, end = to - from - (to == g->columns);
    if (from == 0)
        out[0] = c[0];
    if (streaming)
        step_span(out + i, north + i, c + i, south + i, end - i, g->rate, true);
    else
        step_span(out + i, north + i, c + i, south + i, end - i, g->rate,
                  false);
    if (to == g->columns)
        out[end] = c[end];
}

static void step_row(struct trip g, ptrdiff_t y, bool streaming)
{
    const float *c = g.in + y * g.in_pitch;
    step_part(&g, g.out + y * g.out_pitch, y ? c - g.in_pitch : c, c,
              y + 1 < g.rows ? c + g.in_pitch : c, y, 0, g.columns, streaming);
    if (streaming)
        _mm_sfence();
}

void pp_heat_rows(struct trip g, ptrdiff_t first, ptrdiff_t end)
{
    for (ptrdiff_t y = first; y < end; y++)
        step_row(g, y, false);
}

void pp_heat_step(struct trip g, bool streaming)
{
    // one step on all the cores
#pragma omp parallel for schedule(static)
    for (ptrdiff_t y = 0; y < g.rows; y++)
        step_row(g, y, streaming);
}

enum { ROWS = 4 };

struct strip {
    const struct trip *g;
    float *ring;
    ptrdiff_t origin, pitch; // of the ring's rows
    size_t slots;            // a power of two
    bool streaming;
};

static inline float *cell(const struct strip *s, int stage, ptrdiff_t y,
                          ptrdiff_t x)
{
    const struct trip *g = s->g;
    y = y < 0 ? 0 : y < g->rows ? y : g->rows - 1;
    if (stage == 0)
        return (float *)g->in + y * g->in_pitch + x;
    if (stage == g->steps)
        return g->out + y * g->out_pitch + x;
    return s->ring + ((y - stage) & (s->slots - 1)) * s->pitch + x - s->origin;
}

static inline void step_in_strip(const struct strip *s, int stage, ptrdiff_t y,
                                 ptrdiff_t from, ptrdiff_t to)
{
    from = from > 0 ? from : 0, to = to < s->g->columns ? to : s->g->columns;
    step_part(s->g, cell(s, stage, y, from), cell(s, stage - 1, y - 1, from),
              cell(s, stage - 1, y, from), cell(s, stage - 1, y + 1, from), y,
              from, to, s->streaming && stage == s->g->steps);
}

bool pp_heat_strips(struct trip g, ptrdiff_t width, bool streaming)
{
    int d = g.steps, threads = omp_get_max_threads();
    ptrdiff_t margin = 16 * (ptrdiff_t)tiles_in(d, 16);
    ptrdiff_t pitch = 16 * (ptrdiff_t)tiles_in(width, 16) + 2 * margin + 16;
    size_t slots = 1;
    while (slots < 2U * d + ROWS)
        slots *= 2;
    size_t each = slots * pitch, strips = tiles_in(g.columns, width);
    size_t bands =
        smaller(tiles_in(8L * threads, strips), tiles_in(g.rows, 16L * d));
    float *rings = aligned_alloc(64, threads * each * sizeof(float));
    if (!rings)
        return false;
#pragma omp parallel for schedule(dynamic)
    for (size_t i = 0; i < strips * bands; i++) {
        ptrdiff_t left = (ptrdiff_t)(i % strips) * width;
        ptrdiff_t right = (ptrdiff_t)smaller(left + width, g.columns);
        ptrdiff_t top = (ptrdiff_t)(g.rows * (i / strips) / bands);
        ptrdiff_t end = (ptrdiff_t)(g.rows * (i / strips + 1) / bands);
        struct strip s = {&g,
                          rings + omp_get_thread_num() * each,
                          left - margin,
                          pitch,
                          slots,
                          streaming};
        // a thread goes down its strip
        for (ptrdiff_t front = top - d + 1; front < end + d - 1; front += ROWS)
            for (int stage = 1; stage <= d; stage++)
                for (int i = 0; i < ROWS; i++) {
                    ptrdiff_t y = front + i - stage + 1, halo = d - stage;
                    if (y >= top - halo && y < end + halo && y >= 0 &&
                        y < g.rows)
                        step_in_strip(&s, stage, y, left - halo, right + halo);
                }
        _mm_sfence();
    }
    free(rings);
    return true;
}
