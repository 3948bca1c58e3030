// Tangled from chapters/91-readers.nw; edit that file.
// Files that are written whole or not at all.
#pragma once
#include <limits.h>
#include <stdint.h>
#include <stdio.h>

struct output {
    FILE *file;
    const char *path;
    char partial[PATH_MAX];
};

FILE *output_open(struct output *, const char *path);
void output_commit(struct output *);
void print_integer(FILE *, int64_t, char after);
