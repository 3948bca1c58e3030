// Tangled from the chapter sim-device; edit that.
// What a program can ask a GPU to do.
#pragma once
#include "gpusim/engine/machine.h"

struct end {
    uint64_t address;
    size_t pitch, rows;    // from row to row, in bytes; from slice to slice
    struct buffer *buffer; // NULL for the host's ordinary memory
};

struct transfer {
    struct end to, from;
    size_t width, height, depth;
    int pattern_bytes; // of a fill, which has no `from`; 0 for a copy
    uint32_t pattern;
};

static inline uint64_t row_at(const struct transfer *t, const struct end *e,
                              size_t row)
{
    return e->address +
           (row / t->height * e->rows + row % t->height) * e->pitch;
}

enum action {
    RUN_KERNEL,
    TRANSFER,
    CALL_HOST,
    RECORD_EVENT,
    AWAIT_EVENT,
    ALLOCATE,
    RELEASE,
    RUN_GRAPH,
    DO_NOTHING
};

struct command {
    enum action action;
    const char *name; // of the kernel, or of the call that asked for it
    struct kernel *kernel;
    struct shape shape;
    bool cooperative;
    bool early;  // it may start before the kernel in front of it has ended
    char *bytes; // its own: a kernel's parameters, or a copy's source
    size_t byte_count;
    struct transfer transfer;
    void (*function)(void *);
    void *argument;
    struct event *event;
    struct buffer *buffer;
    struct graph *graph;
    struct trace trace;
};
struct command copy_command(const struct command *);
