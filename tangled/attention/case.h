// Tangled from the chapter attention; edit that.
// The course's binary files.
#pragma once
#include "attention/job.h"
#include <stdio.h>

// Reads and checks the four dimensions.
FILE *case_open(const char *path, size_t *size);
// Reads the matrices into a job, on rank 0, and closes the file.
void case_read(FILE *, const char *path, struct job *);
void case_write(const char *path, const struct job *);
