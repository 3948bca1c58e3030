// Tangled from the chapter sparse; edit that.
#include "harness/gpu.h"
#include "harness/options.h"
#include "sparse/job.h"
#include <math.h>
#include <string.h>
#define RUNG_LIST "sparse/rungs.def"
#include "harness/table.h"

static const char *matrix, *precision;

static void defaults(void)
{
    if (options.count && (matrix || precision))
        die(BAD_INPUT, "files are multiplied in doubles, with no --matrix or "
                       "--precision");
    if (options.count)
        return;
    bool all = (options.small || options.large) && !options.sizes;
    if (!matrix)
        matrix = all ? "stencil-5,blocks-3,road,power-law,huge-rows,poisson"
                     : "stencil-27";
    if (!precision)
        precision = all ? "fp64,fp32" : "fp64";
}

static bool solving(void)
{
    return matrix && strcmp(matrix, "poisson") == 0;
}

static bool in_doubles(void)
{
    return !precision || strcmp(precision, "fp64") == 0;
}

static const char *declines(const struct rung *rung, const size_t *size)
{
    if (solving() != (rung->kind == SOLVER))
        return "";
    if (solving() && (!in_doubles() || (options.large && size[0] > 1 << 20)))
        return only_checking() ? "" : "it solves in doubles";
    return NULL;
}

static double bytes(const size_t *size, enum device device)
{
    return bytes_needed(size[0] / 2.6, (double)size[0], device);
}

static double random_number(uint64_t key, size_t i)
{
    return (double)(random_at(key, i) >> 11) * 0x1p-52 - 1;
}

static struct job *create(const size_t *size, uint64_t seed)
{
    bool poisson = solving();
    struct pattern p =
        make_pattern(poisson ? "stencil-5" : matrix, size[0], seed);
    struct job *job = new_job(p, in_doubles());
#pragma omp parallel for schedule(dynamic, 4096)
    for (size_t i = 0; i < p.rows; i++) {
        set_number(job, job->x, i, random_number(scramble(~seed), i));
        for (int32_t k = p.start[i]; k < p.start[i + 1]; k++)
            set_number(job, job->formats[CPU][CSR].value, k,
                       !poisson ? random_number(scramble(seed + 1), k)
                       : (size_t)p.column[k] == i ? 4
                                                  : -1);
    }
    finish_job(job);
    return job;
}

static void poison(struct job *job, const struct rung *rung)
{
    size_t bytes = job->pattern.rows * job->each;
    in_format(job, rung->device, rung->kind == SOLVER ? CSR : rung->kind);
    if (rung->device == GPU)
        gpu_fill(job->gpu_y, NAN_BYTE, bytes);
    else
        memset(job->y, NAN_BYTE, bytes);
}

static struct verdict check(struct job *job, const struct rung *rung)
{
    if (rung->device == GPU)
        gpu_download(job->y, job->gpu_y, job->pattern.rows * job->each);
    return rung->kind == SOLVER ? check_solution(job) : check_product(job);
}

static struct work work(const struct job *job, const struct rung *rung)
{
    if (rung->kind == SOLVER)
        return (struct work){(double)job->iterations * job->pattern.rows,
                             "cell"};
    return (struct work){bytes_moved(job), "B"};
}

int main(int argc, char **argv)
{
    static const struct problem problem = {
        .name = "sparse",
        .about = "y = A x, for a sparse A with about so many entries, or for "
                 "Matrix Market files.",
        .dimensions = "ENTRIES",
        .largest = 1800000000,
        .usual = {"8000000", "50000000"},
        .small = "1,35,4501",
        .large = "1000003,30000001",
        .rungs = rungs,
        .extras = {{"matrix", "the kind of matrix; poisson solves A y = x",
                    &matrix, PATTERNS ",poisson"},
                   {"precision", "fp64 or fp32", &precision, "fp64,fp32"}},
        .defaults = defaults,
        .declines = declines,
        .bytes = bytes,
        .create = create,
        .poison = poison,
        .check = check,
        .work = work,
        .destroy = destroy_job,
        .course_usage = "MATRIX VECTOR OUTPUT",
        .course = multiply_files,
    };
    return harness_main(&problem, argc, argv);
}
