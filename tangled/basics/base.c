// Tangled from the chapter basics; edit that.
#include "basics/base.h"
#include <ctype.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

static void (*other_end)(enum status, const char *);

void die_through(void (*end)(enum status, const char *))
{
    other_end = end;
}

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
    if (other_end)
        other_end(status, line);
    fprintf(stderr, "error: %s\n", line);
    exit(status);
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
