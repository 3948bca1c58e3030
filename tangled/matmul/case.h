// Tangled from the chapter matmul; edit that.
// The course's command: its test cases, and which span it times.
#pragma once
#include "matmul/product.h"
#include <limits.h>

C_LINKAGE bool kernel_only(void);
bool run_cases(int count, char **arguments);
struct verdict check_case(struct job *);
// Writes one of the ten cases, and returns its folder.
const char *write_case(int number);
// The path of a file in a folder. Valid for as long as `path` is.
const char *join(char path[PATH_MAX], const char *folder, const char *name);
