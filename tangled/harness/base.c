// Tangled from chapters/90-harness.nw; edit that file.
#include "harness/base.h"
#include "harness/team.h"
#include <ctype.h>
#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

void die(enum status status, const char *format, ...)
{
    char line[8192];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(line, sizeof line, format, arguments);
    va_end(arguments);
    for (char *c = line; *c; c++)
        if (iscntrl((unsigned char)*c))
            *c = '?';
    fflush(stdout);
    team_abort(status, line);
}

void *allocate(size_t count, size_t each)
{
    void *memory = NULL;
    if (count > SIZE_MAX / each || posix_memalign(&memory, 64, count * each))
        die(BAD_INPUT, "no memory for %zu items of %zu bytes", count, each);
    return memory;
}

double now(void)
{
    struct timespec t;
    clock_gettime(CLOCK_MONOTONIC, &t);
    return (double)t.tv_sec + 1e-9 * (double)t.tv_nsec;
}

uint64_t random_bits(uint64_t seed, uint64_t index)
{
    return random_at(scramble(seed), index);
}

void fill_signed(float *x, size_t count, uint64_t seed)
{
#pragma omp parallel for if (count > 65536)
    for (size_t i = 0; i < count; i++)
        x[i] = (float)(random_bits(seed, i) >> 40) * 0x1p-23F - 1;
}

void fill_nan(float *x, size_t count)
{
#pragma omp parallel for if (count > 65536)
    for (size_t i = 0; i < count; i++)
        x[i] = NAN;
}
