// Tangled from the chapter stencil; edit that.
// What the stencil's files share.
#pragma once
#include "parperf/core/core.h"
#include "parperf/heat/pp_heat.h"

#define HEATED(c, n, s, w, e, r) \
    ((r) * ((w) + (e) + (n) + (s)) + (1 - 4 * (r)) * (c))

struct trip {
    const float *in;
    float *out;
    size_t in_pitch, out_pitch; // from one row to the next
    ptrdiff_t rows, columns;
    float rate;
    int steps;
};

ANYWHERE bool on_border(struct trip g, ptrdiff_t y, ptrdiff_t x)
{
    return y == 0 || x == 0 || y == g.rows - 1 || x == g.columns - 1;
}

ANYWHERE bool in_grid(struct trip g, ptrdiff_t y, ptrdiff_t x)
{
    return y >= 0 && x >= 0 && y < g.rows && x < g.columns;
}

static inline int depth_of_trip(size_t left, int deepest)
{
    int most = (int)smaller(left, deepest);
    return most >= 4 ? most / 4 * 4 : most >= 2 ? 2 : most;
}

static inline size_t trips_for(size_t steps, int deepest)
{
    size_t trips = 0;
    for (; steps > 0; trips++)
        steps -= depth_of_trip(steps, deepest);
    return trips;
}

// Calls `go` for each trip from whole.in to whole.out.
static inline void in_trips(struct trip whole, size_t steps, int deepest,
                            float *spare, size_t spare_pitch,
                            void (*go)(struct trip, void *), void *context)
{
    struct trip g = whole;
    for (size_t trips = trips_for(steps, deepest); trips > 0; trips--) {
        g.steps = depth_of_trip(steps, deepest), steps -= g.steps;
        g.out = trips % 2 ? whole.out : spare;
        g.out_pitch = trips % 2 ? whole.out_pitch : spare_pitch;
        go(g, context);
        g.in = g.out, g.in_pitch = g.out_pitch;
    }
}

enum { GPU_DEPTH = 12, CPU_DEPTH = 24, CPU_WIDTH = 2048 };

C_LINKAGE pp_status pp_heat_cuda(const pp_gpu *, struct trip whole,
                                 size_t steps, int deepest);
// One step, for the rows from `first` to before `end`, or for all on all cores.
C_LINKAGE void pp_heat_rows(struct trip, ptrdiff_t first, ptrdiff_t end);
C_LINKAGE void pp_heat_step(struct trip, bool streaming);
// One trip of any depth, in strips. Returns false if there was no memory.
C_LINKAGE bool pp_heat_strips(struct trip, ptrdiff_t width, bool streaming);
