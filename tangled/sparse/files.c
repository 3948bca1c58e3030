// Tangled from the chapter sparse; edit that.
#include "harness/course.h"
#include "harness/team.h"
#include "readers/market.h"
#include "readers/output.h"
#include "sparse/job.h"
#include <stdlib.h>
#include <string.h>

static struct job *read_matrix(struct market_file *file)
{
    struct market_entry *all = allocate(file->most, sizeof *all);
    struct pattern p = {file->rows, file->columns,
                        .entries = market_read(file, all)};
    p.start = allocate(p.rows + 1, 4), p.column = allocate(p.entries, 4);
    struct job *job = new_job(p, true);
    job->from_files = true, p.start[0] = 0;
    for (size_t i = 0, k = 0; i < p.rows; p.start[++i] = (int32_t)k)
        for (; k < p.entries && (size_t)all[k].row == i; k++) {
            p.column[k] = all[k].column;
            set_number(job, job->formats[CPU][CSR].value, k, all[k].value);
        }
    free(all);
    return job;
}

static void read_vector(struct market_file *file, double *x)
{
    struct market_entry *all = allocate(file->most, sizeof *all);
    size_t count = market_read(file, all);
    memset(x, 0, file->rows * file->columns * sizeof *x);
    for (size_t k = 0; k < count; k++)
        x[all[k].row + all[k].column] = all[k].value;
    free(all);
}

bool multiply_files(int count, char **arguments)
{
    static struct market_file a, x;
    if (count != 3)
        die(BAD_INPUT, "expected MATRIX VECTOR OUTPUT, or --size; try --help");
    market_open(&a, arguments[0]), market_open(&x, arguments[1]);
    if (smaller(x.rows, x.columns) != 1 || x.rows * x.columns != a.columns)
        die(BAD_INPUT, "%s is %zu by %zu, but %s needs a vector of %zu",
            arguments[1], x.rows, x.columns, arguments[0], a.columns);
    check_output(arguments[2]);
    size_t size[DIMENSIONS] = {a.most + a.rows + a.columns / 8 + x.most / 4};
    require_room(size);

    struct job *job = read_matrix(&a);
    read_vector(&x, job->x);
    finish_job(job);
    size[0] = job->pattern.entries;
    struct outcome outcome = solve(job, size, false);
    if (!outcome.right)
        die(WRONG, "%s", outcome.why);
    if (team_rank() == 0)
        market_write(arguments[2], job->y, a.rows, 1, false);
    destroy_job(job);
    return true;
}
