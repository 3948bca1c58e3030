// Tangled from the chapter stencil; edit that.
#include "parperf/heat/heat.h"
#include <stdlib.h>
#include <string.h>

static bool acceptable(struct trip g, struct pp_span spare)
{
    size_t rows = g.rows, columns = g.columns;
    return rows <= 1 << 30 && columns <= 1 << 30 &&
           pp_is_matrix(g.in, 4, rows, columns, g.in_pitch) &&
           pp_is_matrix(g.out, 4, rows, columns, g.out_pitch) &&
           PP_APART(2, spare, pp_matrix(g.out, 4, rows, columns, g.out_pitch),
                    pp_matrix(g.in, 4, rows, columns, g.in_pitch));
}

#define WHOLE                                                                \
    {                                                                        \
        in, out, ld_in, ld_out, (ptrdiff_t)rows, (ptrdiff_t)columns, rate, 0 \
    }

pp_status pp_heat(const pp_gpu *gpu, size_t rows, size_t columns, size_t steps,
                  float rate, const float *in, size_t ld_in, float *out,
                  size_t ld_out)
{
    struct trip g = WHOLE;
    if (!acceptable(g, pp_space(gpu, pp_heat_work(rows, columns))))
        return PP_BAD_ARGUMENT;
    return PP_WITH_CUDA(pp_heat_cuda(gpu, g, steps, GPU_DEPTH));
}

size_t pp_heat_work(size_t rows, size_t columns)
{
    return pp_with_slack(128 * tiles_in(columns, 32) * rows);
}

static void cpu_trip(struct trip g, void *fits)
{
    bool streaming = g.rows * g.columns > 8000000;
    if (g.steps == 1)
        pp_heat_step(g, streaming);
    else if (*(bool *)fits)
        *(bool *)fits = pp_heat_strips(g, CPU_WIDTH, streaming);
}

pp_status pp_heat_cpu(size_t rows, size_t columns, size_t steps, float rate,
                      const float *in, size_t ld_in, float *out, size_t ld_out,
                      float *spare)
{
    struct trip g = WHOLE;
    if (!acceptable(g, pp_array(spare, 4, rows * columns)) ||
        (uintptr_t)spare % 4)
        return PP_BAD_ARGUMENT;
    if (!rows || !columns)
        return PP_OK;
    for (size_t y = 0; steps == 0 && y < rows; y++)
        memcpy(out + y * ld_out, in + y * ld_in, columns * sizeof(float));
    bool borrows = !spare && trips_for(steps, CPU_DEPTH) > 1;
    float *borrowed = borrows ? malloc(rows * columns * sizeof(float)) : NULL;
    bool fits = !borrows || borrowed;
    if (fits)
        in_trips(g, steps, CPU_DEPTH, borrows ? borrowed : spare, columns,
                 cpu_trip, &fits);
    free(borrowed);
    return fits ? PP_OK : PP_NO_MEMORY;
}
