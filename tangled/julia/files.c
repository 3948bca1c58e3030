// Tangled from the chapter julia; edit that.
#include "julia/escape.h"
#include "harness/cases.h"
#include "julia/job.h"

static void print_points(FILE *file, const struct job *job)
{
    for (size_t y = 0; y < job->d; y++)
        for (size_t x = 0; x < job->d; x++)
            if (job->times[x + y * job->d] == LIMIT)
                fprintf(file, "%zu %zu \n", x, y);
}

static void print_image(FILE *file, const struct job *job)
{
    fprintf(file, "P5\n%zu %zu\n255\n", job->d, job->d);
    for (size_t e = 0; e < job->d * job->d; e++)
        putc(job->times[e] == LIMIT ? 255 : 0, file);
}

static void print_times(FILE *file, const struct job *job)
{
    for (size_t e = 0; e < job->d * job->d; e++)
        fprintf(file, "%d%c", job->times[e], (e + 1) % job->d ? ' ' : '\n');
}

void write_files(const struct job *job, const char *points, const char *image,
                 const char *times)
{
    if (points)
        write_text(points, print_points, job);
    if (image)
        write_text(image, print_image, job);
    if (times)
        write_text(times, print_times, job);
}

void cpu_write_points(struct job *job)
{
    FILE *file = tmpfile();
    if (!file)
        die(BAD_INPUT, "cannot make a temporary file");
    print_points(file, job);
    fclose(file);
}
