// Tangled from the chapter attention; edit that.
// PyTorch's attention, in a process of its own.
#pragma once
#include "harness/python.h"
#include "parperf/attention/attention.h"

struct torch_job { // dense arrays in the host's memory
    struct heads h;
    const char *where;  // cpu, gpu, or copies for the GPU with its transfers
    const char *ways;   // any or unfused
    const char *pass;   // to time: forward, backward or both
    unsigned biases;    // h.mask has so many; head i takes number i % biases
    const void *dr;     // these two are only for the backward pass
    void *gradients[4]; // of q, k, v and the bias
};

// Runs it once, and claims its time.
void ask_pytorch(const struct torch_job *);
// Call this when the inputs are freed or changed.
void pytorch_forget(struct job *);
