// Tangled from the chapter sim-memory; edit that.
// The pieces of memory that a kernel may use.
#pragma once
#include "gpusim/engine/program.h"

enum kind {
    DEVICE,
    MANAGED,
    PINNED,
    HEAP,
    ARRAY, // of texels
    SYMBOL,
    SHARED_ARRAY,
    LOCALS,
    PARAMETERS
};

struct buffer {
    uint64_t base; // its generic address
    size_t bytes;  // for LOCALS, of each lane
    char *data;
    enum kind kind;
    bool gone, borrowed; // freed; its data are the host's own array
    bool reset;          // it went when its GPU was reset
    int gpu;             // whose memory it is; -1 if all can reach it
    NOTES;
    const char *name; // of a variable; for HEAP, the line that made it
    const struct trace *made, *freed;
    struct block *block; // of a shared array
};

// Where the addresses of a state space begin, as generic addresses.
static inline uint64_t window(enum space space)
{
    bool own = space == SHARED || space == LOCAL || space == PARAMETER;
    return own ? (0x1f00ULL + 4ULL * space) << 32 : 0;
}

static inline uint64_t generic(enum space space, uint64_t address)
{
    return window(space) + (window(space) ? (uint32_t)address : address);
}

static inline bool is_shared(uint64_t address)
{
    return address >> 32 == window(SHARED) >> 32;
}

static inline bool host_can_reach(const struct buffer *b)
{
    return b->kind == MANAGED || b->kind == PINNED;
}

static inline bool is_global(const struct buffer *b)
{
    return b->kind < SHARED_ARRAY;
}

char *name_of(const struct buffer *);
char *history_of(const struct buffer *); // a line of a message, or ""
