// Tangled from the chapter sim-memory; edit that.
// The pieces of memory that a kernel may use.
#pragma once
#include "gpusim/warps/program.h"

enum kind {
    DEVICE,
    MANAGED,
    PINNED,
    HEAP,
    SYMBOL,
    SHARED_ARRAY,
    LOCALS,
    PARAMETERS
};

struct buffer {
    uint64_t base; // its generic address
    size_t bytes;
    char *data;
    uint8_t *state;
    struct cell *cells; // NULL if races in it are not looked for
    uint8_t *marks;     // for each word, likewise
    enum kind kind;
    bool gone, borrowed; // freed; the host's own memory, registered
    const char *name;    // of a variable; for HEAP, the line that made it
    const struct trace *made, *freed;
    uint32_t *pages; // if the host can reach it: the last work on each
};

// Where the addresses of a state space begin, as generic addresses.
static inline uint64_t window(enum space space)
{
    bool own = space == SHARED || space == LOCAL || space == PARAMETER;
    return own ? (0x1f00ULL + 4ULL * space) << 32 : 0;
}

static inline bool host_can_reach(const struct buffer *b)
{
    return b->kind == MANAGED || b->kind == PINNED;
}

struct buffer *new_buffer(enum kind, size_t bytes, const struct trace *);
struct buffer *borrow_buffer(void *memory, size_t bytes, const struct trace *);
void free_buffer(struct buffer *, const struct trace *);
struct buffer *buffer_near(uint64_t address); // NULL if there is none
void give_storage(struct buffer *);
void drop_storage(struct buffer *);
void make_fresh(struct buffer *);
void unmark(struct buffer *); // no word of it is read-shared any more
void unmark_all(void);
size_t bytes_in_use(void);
size_t bytes_to_spare(void); // that the program could still allocate here
char *name_of(const struct buffer *);
char *history_of(const struct buffer *); // a line of a message, or ""
extern size_t heap_limit;                // for malloc in a kernel
