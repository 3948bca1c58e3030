// Tangled from the chapter harness; edit that.
#include "harness/cases.h"
#include "harness/jobs.h"
#include "harness/options.h"
#include "harness/print.h"
#include <unistd.h>

struct job *read_case(const char *path, case_reader *read, size_t *size)
{
    static struct reader r;
    reader_open(&r, path);
    struct job *job = read(&r, size);
    reader_close(&r);
    return job;
}

void write_text(const char *path, printer *print, const struct job *job)
{
    struct output output;
    print(path ? output_open(&output, path) : stdout, job);
    if (path)
        output_commit(&output);
}

struct outcome solve_case(struct job *job, const size_t *size, bool timed)
{
    options.timed &= timed || options.csv;
    options.repeat += !options.repeat;
    struct outcome o = solve(job, size, false);
    if (!o.right)
        remark("%s", o.why);
    return o;
}

bool answer_case(char **paths, case_reader *read, printer *print)
{
    size_t size[DIMENSIONS] = {0};
    struct job *job = read_case(paths ? paths[0] : NULL, read, size);
    if (paths)
        check_output(paths[1]);
    struct outcome o = solve_case(job, size, paths != NULL);
    if (o.right && (paths || !options.csv))
        write_text(paths ? paths[1] : NULL, print, job);
    if (o.right && o.median > 0 && !options.csv)
        printf("time: %.3f ms\n", 1e3 * o.median);
    close_job(job);
    return o.right;
}

bool generate_case(const char *text, int count, char **arguments,
                   printer *print)
{
    size_t size[DIMENSIONS];
    if (!next_size(&text, size) || *text || count > 1)
        die(BAD_INPUT, "--generate takes one size, and at most one file");
    if (count && access(arguments[0], F_OK) == 0)
        die(BAD_INPUT, "%s exists; remove it or choose another name",
            arguments[0]);
    options.devices = 1U << CPU;
    struct job *job = job_of_size(size);
    write_text(count ? arguments[0] : NULL, print, job);
    close_job(job);
    return true;
}
