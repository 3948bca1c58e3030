// Tangled from chapters/13-matmul.nw; edit that file.
// Test cases: folders of input0.raw, input1.raw and output.raw.
#pragma once
#include "matmul/product.h"
#include <limits.h>

bool run_cases(int count, char **arguments);
struct verdict check_case(struct job *);
// Writes one of the ten cases, and returns its folder.
const char *write_case(int number);
// The path of a file in a folder. Valid for as long as `path` is.
const char *join(char path[PATH_MAX], const char *folder, const char *name);
