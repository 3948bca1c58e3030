// Tangled from the chapter harness; edit that.
// A chapter's helper.py, in a process of its own.
#pragma once
#include "harness/harness.h"
#include <stdio.h>

C_LINKAGE bool python_has(const char *module);
C_LINKAGE const char *pytorch_obstacle(void);
C_LINKAGE const char *pytorch_gpu_obstacle(void);
// Starts it if need be, and returns the stream that leads to it. Skips the
// running rung if there is no room for the helper's copies of our arrays.
C_LINKAGE FILE *python_helper(const char *chapter);
// Sends what was written, and reads a line. A refusal skips the running rung.
C_LINKAGE void hear_helper(char *line, int room);
C_LINKAGE void read_helper(void *to, size_t bytes);
