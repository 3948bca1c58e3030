// Tangled from the chapter readers; edit that.
// Files that are written whole or not at all, and never over an input.
#pragma once
#include <limits.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

struct output {
    FILE *file;
    const char *path;
    char target[PATH_MAX];  // where the path's links lead
    char partial[PATH_MAX]; // empty if we write to the path itself
    bool named;             // a file has that name
};

// Remembers an open file, so that no output replaces it.
void note_input(FILE *, const char *name);
// Ends the program if the path is an input or cannot be written. output_open
// does so too; call this to find out before the work is done.
void check_output(const char *path);
FILE *output_open(struct output *, const char *path);
void output_commit(struct output *);
void print_integer(FILE *, int64_t, char after);
