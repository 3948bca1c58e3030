// Tangled from the chapter conv2d; edit that.
#include "conv2d/job.h"
#include "harness/course.h"
#include "readers/output.h"
#include "readers/text.h"

static size_t open_square(struct reader *r, const char *path)
{
    reader_open(r, path);
    size_t side = read_integer(r, "the length of a side", 1, LARGEST);
    reader_expect(r, (double)(side * side), "entries");
    return side;
}

// With no place `to` put them, the entries are only checked.
static void read_square(struct reader *r, int32_t *to, size_t side,
                        const char *what, int64_t limit)
{
    int64_t most = limit > INT32_MAX ? INT32_MAX : limit;
    for (size_t e = 0; e < side * side; e++) {
        int32_t entry = (int32_t)read_integer(r, what, -limit, most);
        if (to)
            to[e] = entry;
    }
    reader_close(r);
}

static void write_square(const char *path, const int32_t *x, size_t side)
{
    struct output output;
    FILE *file = output_open(&output, path);
    fprintf(file, "%zu\n", side);
    for (size_t e = 0; e < side * side; e++)
        fprintf(file, "%d%c", x[e], (e + 1) % side ? ' ' : '\n');
    output_commit(&output);
}

static void read_answer(struct job *job, const char *path, struct outcome *o)
{
    struct reader r;
    size_t side = open_square(&r, path);
    o->right = side == job->w;
    read_square(&r, o->right ? job->expected : NULL, side, "an entry",
                -(int64_t)INT32_MIN);
    snprintf(o->why, sizeof o->why, "the answer's side is %zu, not %zu", side,
             job->w);
}

const char *result_path;

bool solve_files(int count, char **paths)
{
    if (count != 2 && count != 3)
        die(BAD_INPUT,
            "expected MATRIX FILTER [ANSWER], or --size; try --help");
    struct reader matrix, filter;
    size_t size[DIMENSIONS] = {open_square(&matrix, paths[0])};
    size[1] = open_square(&filter, paths[1]);
    if (size[1] % 2 == 0)
        die(BAD_INPUT, "%s: the filter's side must be odd, not %zu", paths[1],
            size[1]);
    require_room(size);
    struct job *job = open_job(size);
    read_square(&filter, job->filter, job->k, "a weight", -(int64_t)INT32_MIN);
    read_square(&matrix, job->m, job->w,
                "an entry that cannot overflow with this filter",
                entry_limit(job));
    ready_job(job);
    struct outcome outcome = {.right = true};
    if (count == 3)
        read_answer(job, paths[2], &outcome);
    if (outcome.right)
        outcome = solve(job, size, false);
    if (outcome.right && result_path)
        write_square(result_path, job->c, job->w);
    announce(&outcome, "Elapsed time", outcome.median, stderr);
    close_job(job);
    return outcome.right;
}
