// Tangled from the chapter attention; edit that.
// PyTorch's attention, in a process of its own.
#pragma once
#include "harness/python.h"
#include "parperf/attention/attention.h"

// Runs it once on arrays in the host's memory, and claims its time. `where` is
// cpu, gpu, or copies for the GPU with its transfers. `ways` is any or unfused.
void ask_pytorch(struct heads, const char *where, const char *ways);
// Call this when the inputs are freed or changed.
void pytorch_forget(struct job *);
