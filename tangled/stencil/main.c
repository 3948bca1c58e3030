// Tangled from the chapter stencil; edit that.
#include "harness/gpu.h"
#include "harness/library.h"
#include "harness/team.h"
#include "readers/output.h"
#include "stencil/job.h"
#include <math.h>
#include <stdlib.h>
#include <string.h>

static const char *alone(void)
{
    return team_size() > 1 ? "it runs as one process" : NULL;
}

static const char *gpu_alone(void)
{
    return alone() ? alone() : gpu_obstacle();
}

enum kind { WHOLE, STRIPS, SQUARES };
#define RUNG_LIST "stencil/rungs.def"
#include "harness/table.h"

static const char *picture, *late;

struct trip whole_grid(const struct job *job, enum device device)
{
    bool gpu = device == GPU;
    ptrdiff_t n = (ptrdiff_t)job->n;
    return (struct trip){gpu ? job->gpu_in : job->in,
                         gpu ? job->gpu_out : job->out,
                         n,
                         n,
                         n,
                         n,
                         RATE,
                         0};
}

static void generate(struct job *job, uint64_t seed)
{
    job->key = scramble(seed), job->shapes = picture;
    job->late = late && *late == 'y';
    if (picture && (alone() || job->n > 1024))
        die(BAD_INPUT, "--out takes one process, and an N of at most 1024");
    if (picture)
        check_output(picture);
#pragma omp parallel for
    for (size_t y = 0; y < job->whole; y++)
        for (size_t x = 0; x < job->n; x++)
            job->in[y * job->n + x] = start_at(job, y, x);
}

static void poison(struct job *job, const struct rung *rung)
{
    drop_piece(job);
#if HAVE_mpi
    if (rung->kind != WHOLE)
        prepare_piece(job, rung->kind == SQUARES,
                      rung->knobs[0].name ? knob("halo") : 1);
#endif
    (void)rung;
}

static void write_picture(const struct piece *p)
{
    struct output output;
    FILE *file = output_open(&output, picture);
    for (ptrdiff_t i = 0; i < p->rows * p->columns; i++)
        print_integer(file, lrintf(100 * p->now[i]),
                      (i + 1) % p->columns ? ' ' : '\n');
    output_commit(&output);
}

// The program's grids are all square, but the library's kernel takes any.
static bool takes_an_oblong(size_t rows, size_t columns)
{
    float in[11 * 5], due[11 * 5], got[11 * 5];
    float *from = gpu_allocate(sizeof in, 1), *to = gpu_allocate(sizeof in, 1);
    fill_signed(in, rows * columns, 1);
    gpu_upload(from, in, sizeof in);
    require_success(
        pp_heat(NULL, rows, columns, 1, 0.1F, from, columns, to, columns));
    require_success(
        pp_heat_cpu(rows, columns, 1, 0.1F, in, columns, due, columns, NULL));
    gpu_download(got, to, sizeof got);
    gpu_free(from), gpu_free(to);
    bool right = true;
    for (size_t e = 0; e < rows * columns; e++)
        right &= fabsf(got[e] - due[e]) <= 10 * 0x1p-24F;
    return right;
}

static struct verdict check(struct job *job, const struct rung *rung)
{
    if (only_checking() && strcmp(rung->name, "gpu_columns") == 0 &&
        !(takes_an_oblong(11, 5) && takes_an_oblong(5, 11)))
        return (struct verdict){.why = "it fails on a grid that is not square"};
    struct piece all = {.g = whole_grid(job, CPU), .now = job->out};
    all.rows = all.columns = all.g.rows;
    const struct piece *p = rung->kind == WHOLE ? &all : &job->piece;
    struct verdict v = check_piece(job, p);
    if (rung->role == DEMO)
        v.notes[0] = (struct note){"stuck", team_max(p->stuck)};
    bool waited = job->late && team_rank() == 1 && p->rows > 2 &&
                  p->began > p->started + 0.8;
    if (team_max(waited) > 0)
        v = (struct verdict){
            .why =
                "rank 1 waited for its halo before it began on its inner rows"};
    if (picture && v.right)
        write_picture(p);
    return v;
}

static void destroy(struct job *job)
{
    drop_piece(job);
    free(job->expected);
}

int main(int argc, char **argv)
{
    static const struct problem problem = {
        .name = "stencil",
        .about = "Heat flow on an N by N grid of floats, for STEPS steps.",
        .dimensions = "N STEPS",
        .largest = 1 << 20,
        .usual = {"4096x48", "16384x240"},
        .small = "1x1,2x3,3x2,7x5,35x27,131x1,260x15",
        .large = "4099x77,46349x13",
        .rungs = rungs,
        .layout = job_layout,
        .generate = generate,
        .reference = solve_in_doubles,
        .poison = poison,
        .check = check,
        .destroy = destroy,
        .extras = {{"out",
                    "start from hot shapes, and write the result, in "
                    "hundredths, to this file",
                    &picture, NULL},
                   {"late",
                    "yes: in cpu_overlapped, rank 0 starts a second late",
                    &late, "yes,no"}},
    };
    return harness_main(&problem, argc, argv);
}
