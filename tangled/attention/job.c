// Tangled from the chapter attention; edit that.
#include "attention/job.h"
#include "attention/pytorch.h"
#include "harness/gpu.h"
#include <omp.h>
#include <stdlib.h>
#include <string.h>

static double flops(const size_t *size)
{
    return 2 * (double)size[0] * (double)size[1] * (double)(size[2] + size[3]);
}

size_t square_side(const size_t *size)
{
    return (size_t)fmax(1, round(cbrt(flops(size) / 2 / team_size())));
}

double job_bytes(const size_t *size, enum device device)
{
    double m = size[0], n = size[1], row = size[2] + size[3];
    double whole = (m + n) * row, rows = ceil(m / team_size());
    if (device == GPU)
        return 8 * whole + (double)pp_attention_work(PP_FP64, 1, size[0],
                                                     size[1], size[2], size[3]);
    double scores = fmin(rows, MOST_BAND) * n;
    double panels = (fmin(rows, MOST_GROUP) + fmin(n, MOST_GROUP) + 40) * row;
    double work = fmax(scores, omp_get_max_threads() * panels),
           share = (rows + n) * row;
    return 8 *
           (whole + m * size[3] + work + (team_here() - 1) * (share + work));
}

struct work job_work(const struct job *job, const struct rung *rung)
{
    const struct attention *a = &job->whole;
    size_t size[] = {a->m, a->n, a->dk, a->dv};
    if (rung->kind == ECHO)
        return (struct work){8 * (double)(a->n * a->dk), "B"};
    double square = 2 * pow(square_side(size), 3) * team_size();
    return (struct work){rung->kind == SQUARE ? square : flops(size), "flop"};
}

static struct attention with_rows(size_t m, const size_t *size,
                                  void *(*get)(size_t, size_t))
{
    struct attention a = {.m = m, .n = size[1], .dk = size[2], .dv = size[3]};
    if (get) {
        a.q = get(m * a.dk, sizeof(double));
        a.k = get(a.n * a.dk, sizeof(double));
        a.v = get(a.n * a.dv, sizeof(double));
        a.r = get(m * a.dv, sizeof(double));
    }
    return a;
}

static void pin(const struct attention *a, bool pinned)
{
    gpu_pin(a->q, a->m * a->dk * sizeof(double), pinned);
    gpu_pin(a->k, a->n * a->dk * sizeof(double), pinned);
    gpu_pin(a->v, a->n * a->dv * sizeof(double), pinned);
    gpu_pin(a->r, a->m * a->dv * sizeof(double), pinned);
}

struct job *job_allocate(const size_t *size, size_t known)
{
    int me = team_rank(), ranks = team_size();
    struct job *job = allocate(1, sizeof *job);
    *job = (struct job){.known = me == 0 ? known : 0,
                        .whole = with_rows(size[0], size, me ? NULL : allocate),
                        .counts = allocate(ranks, sizeof(int)),
                        .starts = allocate(ranks, sizeof(int))};
    for (int r = 0; r < ranks; r++) {
        job->starts[r] = (int)first_row(size[0], r);
        job->counts[r] = (int)first_row(size[0], r + 1) - job->starts[r];
    }
    job->mine = me ? with_rows(job->counts[me], size, allocate) : job->whole;
    job->mine.m = job->counts[me];
    job->expected = allocate(job->known * size[3], sizeof(double));
    if (device_in_use(GPU)) {
        job->gpu = with_rows(size[0], size, gpu_allocate);
        pin(&job->whole, true);
    }
    return job;
}

static void *space;
static size_t space_bytes;

void *workspace(size_t count, size_t each)
{
    if (!space || count > space_bytes / each) {
        free(space);
        space = allocate(count, each), space_bytes = count * each;
    }
    return space;
}

void job_destroy(struct job *job)
{
    const struct attention *a = &job->mine, *g = &job->gpu;
    pytorch_forget(job);
    if (g->q)
        pin(&job->whole, false);
    free(a->q), free(a->k), free(a->v), free(a->r);
    gpu_free(g->q), gpu_free(g->k), gpu_free(g->v), gpu_free(g->r);
    free(job->counts), free(job->starts), free(job->expected), free(job);
    free(space), space = NULL;
}

static void spoil(const struct attention *a, bool on_gpu)
{
    double *matrices[] = {a->q, a->k, a->v, a->r};
    size_t counts[] = {a->m * a->dk, a->n * a->dk, a->n * a->dv, a->m * a->dv};
    for (int i = on_gpu || team_rank() ? 0 : 3; i < 4; i++)
        if (on_gpu)
            gpu_fill(matrices[i], NAN_BYTE, counts[i] * sizeof(double));
        else
            memset(matrices[i], NAN_BYTE, counts[i] * sizeof(double));
}

void job_poison(struct job *job, const struct rung *rung)
{
    spoil(team_rank() ? &job->mine : &job->whole, false);
    if (rung->device == GPU)
        spoil(&job->gpu, true);
    if (rung->kind == SQUARE) {
        const struct attention *a = &job->whole;
        size_t side = square_side((size_t[]){a->m, a->n, a->dk, a->dv});
        double *x = workspace(3 * side * side, sizeof(double));
        for (size_t e = 0; e < 3 * side * side; e++)
            x[e] = 1 / (double)(1 + e % 1021);
    }
}
