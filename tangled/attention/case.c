// Tangled from the chapter attention; edit that.
#include "attention/case.h"
#include "readers/output.h"
#include <errno.h>
#include <math.h>
#include <string.h>
#include <sys/stat.h>

static const char *const names[] = {"m", "n", "dk", "dv"};

FILE *case_open(const char *path, size_t *size)
{
    struct stat status;
    int32_t header[4];
    FILE *file = fopen(path, "rb");
    if (!file || fstat(fileno(file), &status) != 0)
        die(BAD_INPUT, "%s: %s", path, strerror(errno));
    if (!S_ISREG(status.st_mode))
        die(BAD_INPUT, "%s: a case must be an ordinary file", path);
    if (fread(header, sizeof header, 1, file) != 1)
        die(BAD_INPUT, "%s: the file ends inside its 16-byte header", path);
    for (int d = 0; d < 4; d++) {
        if (header[d] < 1)
            die(BAD_INPUT, "%s: byte %d: %s is %d, and must be at least 1",
                path, 4 * d, names[d], header[d]);
        size[d] = header[d];
    }
    double due =
        16 + 8 * (double)(size[0] + size[1]) * (double)(size[2] + size[3]);
    if (due != (double)status.st_size)
        die(BAD_INPUT,
            "%s: a case of %zux%zux%zux%zu has %.0f bytes, but this has %jd",
            path, size[0], size[1], size[2], size[3], due,
            (intmax_t)status.st_size);
    return file;
}

// Returns the largest magnitude.
static double read_input(FILE *file, const char *path, const char *name,
                         double *x, size_t rows, size_t columns)
{
    double largest = 0;
    if (fread(x, sizeof *x, rows * columns, file) != rows * columns)
        die(BAD_INPUT, "%s: cannot read all of %s", path, name);
    for (size_t e = 0; e < rows * columns; e++) {
        if (!isfinite(x[e]))
            die(BAD_INPUT, "%s: %s[%zu][%zu] is not a finite number", path,
                name, e / columns, e % columns);
        largest = fmax(largest, fabs(x[e]));
    }
    return largest;
}

void case_read(FILE *file, const char *path, struct job *job)
{
    const struct attention *a = &job->whole;
    double q = read_input(file, path, "Q", a->q, a->m, a->dk);
    double k = read_input(file, path, "K", a->k, a->n, a->dk);
    double v = read_input(file, path, "V", a->v, a->n, a->dv);
    if (!isfinite(4 * q * k * (double)a->dk) || !isfinite(v * (double)a->n))
        die(BAD_INPUT, "%s: the numbers are so large that sums could overflow",
            path);
    job->largest_value = v;
    if (fread(job->expected, sizeof(double) * a->dv, a->m, file) != a->m)
        die(BAD_INPUT, "%s: cannot read all of the expected result", path);
    fclose(file);
}

void case_write(const char *path, const struct job *job)
{
    const struct attention *a = &job->whole;
    int32_t header[] = {a->m, a->n, a->dk, a->dv};
    struct output output;
    FILE *file = output_open(&output, path);
    fwrite(header, sizeof header, 1, file);
    fwrite(a->q, sizeof(double), a->m * a->dk, file);
    fwrite(a->k, sizeof(double), a->n * a->dk, file);
    fwrite(a->v, sizeof(double), a->n * a->dv, file);
    fwrite(job->expected, sizeof(double), a->m * a->dv, file);
    output_commit(&output);
}
