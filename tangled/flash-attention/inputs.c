// Tangled from the chapter flash-attention; edit that.
#include "flash-attention/job.h"
#include "readers/matrix.h"
#include <math.h>
#include <stdlib.h>
#include <string.h>

bool inputs_are(const char *kind)
{
    return strcmp(kind_of_input, kind) == 0;
}

static double multiplier(const struct job *job, char matrix, size_t head,
                         size_t row, size_t column, bool negative)
{
    bool halves = job->each == 2, last = row == job->n - 1;
    int reach = halves ? 5 : 50;
    int shift = (int)(scramble(column + 1) % (2 * reach + 1)) - reach;
    double wide = ldexp(1, matrix == 'q' ? -shift : shift);
    if (inputs_are("peaked") ||
        (inputs_are("mixed") && job->back && head % 2 == 0))
        return matrix == 'q' ? 8 : 1;
    if (inputs_are("positive") && matrix == 'v')
        return negative ? -1 : 1;
    if (inputs_are("huge"))
        return matrix == 'v' ? 1 : 8192;
    if (inputs_are("outlier") && last && matrix != 'q')
        return matrix == 'k' ? 1024 : halves ? 0x1p12 : 0x1p60;
    if (inputs_are("mixed") && matrix == 'q' && row % 7 == 6)
        return halves ? 8192 : wide * 0x1p30;
    if (inputs_are("mixed"))
        return matrix == 'q' && row % 3 == 2 ? 8 * wide : wide;
    return inputs_are("wide") ? wide : 1;
}

static double gaussian(uint64_t seed, size_t e)
{
    uint64_t bits = random_bits(seed, e);
    double radius = sqrt(-2 * log(((double)(bits >> 32) + 1) * 0x1p-32));
    return radius * cos(2 * M_PI * (uint32_t)bits * 0x1p-32);
}

static void put(const struct job *job, void *x, size_t e, double y)
{
    if (job->each == 2)
        ((uint16_t *)x)[e] = narrow_to_half(y);
    else if (job->each == 4)
        ((float *)x)[e] = (float)y;
    else
        ((double *)x)[e] = y;
}

static void fill(const struct job *job, void *x, char matrix, uint64_t seed)
{
    size_t rows = matrix == 'q' ? job->m : job->n, d = job->d;
    bool flat = inputs_are("flat"),
         climbs = inputs_are("climbing") && matrix != 'v';
#pragma omp parallel for if (job->count * rows * d > 65536)
    for (size_t e = 0; e < job->count * rows * d; e++) {
        double y = gaussian(seed, e), row = (double)(e / d % rows);
        y *= flat ? 1
                  : multiplier(job, matrix, e / d / rows, e / d % rows, e % d,
                               y < 0);
        if (climbs && e % d == 0)
            y = matrix == 'q' ? 8 * sqrt((double)d) : fmin(row / 64, 6e4);
        put(job, x, e, y);
    }
}

static void fill_plainly(const struct job *job, void *x, size_t count,
                         uint64_t seed)
{
#pragma omp parallel for if (count > 65536)
    for (size_t e = 0; e < count; e++)
        put(job, x, e, gaussian(seed, e));
}

// Its tokens and its heads are repeated as often as the job needs.
static void fill_from(const struct job *job, const char *path)
{
    static struct matrix_file file;
    matrix_open(&file, path);
    size_t width = file.columns / 3, d = job->d;
    if (file.columns % (3 * d))
        die(BAD_INPUT,
            "%s: its %zu columns are not queries, keys and values of %zu for "
            "each head",
            path, file.columns, d);
    float *entries = allocate(file.rows * file.columns, sizeof *entries);
    matrix_read(&file, entries);
    char *arrays[] = {job->q, job->k, job->v};
    for (size_t x = 0, rows = job->m; x < 3; x++, rows = job->n)
        for (size_t e = 0; e < job->count * rows * d; e++) {
            size_t row = e / d % rows % file.rows,
                   column = (e / d / rows * d + e % d) % width;
            put(job, arrays[x], e,
                entries[row * file.columns + x * width + column]);
        }
    free(entries);
}

void generate(struct job *job, uint64_t seed)
{
    if (input_file) {
        fill_from(job, input_file);
    } else {
        fill(job, job->q, 'q', 3 * seed);
        fill(job, job->k, 'k', 3 * seed + 1);
        fill(job, job->v, 'v', 3 * seed + 2);
    }
    fill_plainly(job, job->bias, job->biases * job->m * job->n, scramble(seed));
    if (job->each == 4)
        fill_plainly(job, job->dr, job->back * job->count * job->m * job->d,
                     scramble(seed) + 1);
}
