// Tangled from the chapter stencil; edit that.
#include "harness/library.h"
#include "stencil/job.h"
#include <omp.h>
#include <string.h>

static void on_cpu(struct job *job, int deepest,
                   void (*go)(struct trip, void *), bool streaming)
{
    in_trips(whole_grid(job, CPU), job->steps, deepest, job->spare, job->n, go,
             &streaming);
}

static void step(struct trip g, void *streaming)
{
    pp_heat_step(g, *(bool *)streaming);
}

static void strips(struct trip g, void *streaming)
{
    if (!pp_heat_strips(g, knob("width"), *(bool *)streaming))
        require_success(PP_NO_MEMORY);
}

static void copy(struct trip g, void *unused)
{
    size_t cells = g.rows * g.columns;
#pragma omp parallel
    {
        size_t share = tiles_in(cells, omp_get_num_threads());
        size_t first = smaller(share * omp_get_thread_num(), cells);
        memcpy(g.out + first, g.in + first, 4 * smaller(share, cells - first));
    }
    (void)unused;
}

// clang-format off
void cpu_plain(struct job *job) { on_cpu(job, 1, step, false); }
void cpu_streamed(struct job *job) { on_cpu(job, 1, step, true); }
void cpu_pipelined(struct job *j) { on_cpu(j, knob("depth"), strips, true); }
void cpu_copies(struct job *job) { on_cpu(job, 1, copy, false); }
// clang-format on

void cpu_library(struct job *job)
{
    size_t n = job->n;
    require_success(pp_heat_cpu(n, n, job->steps, RATE, job->in, n, job->out, n,
                                job->spare));
}
