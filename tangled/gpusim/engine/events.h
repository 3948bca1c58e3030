// Tangled from the chapter sim-warps; edit that.
// What the engine tells its observers.
#pragma once
#include "gpusim/engine/program.h"

struct observer;
struct launch;
struct worker;
struct cluster;
struct block;
struct buffer;
struct gate;
struct barrier;
struct request;
struct matrix;

enum family { COPIES_IN, BULK_COPIES, PRODUCTS }; // of work in the background

// clang-format off
#define EVENTS(EVENT)                                                          \
    /* Lifetimes. A cluster's storage serves many clusters in turn. */         \
    EVENT(launch_began, struct launch *)                                       \
    EVENT(launch_resumed, struct launch *) /* and when it first runs */        \
    EVENT(launch_ended, struct launch *)                                       \
    EVENT(worker_ended, struct worker *)                                       \
    EVENT(cluster_began, struct cluster *)                                     \
    EVENT(cluster_ended, struct cluster *)                                     \
    EVENT(block_began, struct block *)                                         \
    EVENT(block_ended, struct block *)                                         \
    /* Only for an observer that has set its bit in the warp's watchers. */    \
    EVENT(instruction, AT_WARP, lanes active, lanes guarded)                   \
    /* Memory: a whole request, and then each of its pieces. */                \
    EVENT(requested, AT_WARP, const struct request *)                          \
    EVENT(read, AT_WARP, const struct request *)                               \
    EVENT(written, AT_WARP, const struct request *) /* atomics too */          \
    EVENT(strong_access, AT_WARP, const struct request *) /* after those */    \
    EVENT(strayed, AT_LANE, const struct request *, const struct buffer *,     \
          int64_t offset)                                                      \
    EVENT(misaligned, AT_LANE, const char *what, const struct buffer *,        \
          unsigned alignment)                                                  \
    /* Part of a bulk copy, by its far end. An echo is a multicast's again. */ \
    EVENT(moved_in_bulk, AT_WARP, const struct request *, bool echo)           \
    EVENT(fenced, AT_WARP, lanes)                                              \
    EVENT(proxy_fenced, AT_WARP)                                               \
    /* Work in the background. `left` groups may still be running. */          \
    EVENT(committed, AT_WARP, lanes, enum family)                              \
    EVENT(awaited, AT_WARP, lanes, enum family, int64_t left)                  \
    EVENT(entrusted, AT_WARP, lanes, struct gate *) /* its earlier copies */   \
    EVENT(awaited_earlier_grid, AT_WARP)                                       \
    /* Lanes. `from` is NULL unless they shuffled. */                          \
    EVENT(left_out, AT_LANE) /* of its own mask */                             \
    EVENT(exchanged, AT_WARP, lanes, const uint32_t *from, lanes absent)       \
    EVENT(lanes_met, AT_WARP, lanes)                                           \
    /* Barriers. One that stops the whole block uses no gate. */               \
    EVENT(barriers_differ, AT_LANE, const struct barrier *)                    \
    EVENT(barrier_complete, struct block *, const struct barrier *)            \
    EVENT(block_met, struct block *)                                           \
    EVENT(arrived, AT_WARP, lanes, struct gate *)                              \
    EVENT(opened, struct gate *)                                               \
    EVENT(passed, AT_WARP, lanes, struct gate *)                               \
    EVENT(deadlocked, AT_LANE)                                                 \
    /* Matrices, between registers and the places that requests name. */       \
    EVENT(gathered, AT_WARP, const struct matrix *, const struct operand *)    \
    EVENT(multiplied, AT_WARP, const struct matrix *sums, int k, bool added)   \
    EVENT(scattered, AT_WARP, const struct matrix *, const struct operand *)   \
    /* Calls. Places are in the warp's local memory; -1 is a new value. */     \
    EVENT(called, AT_LANE, const struct routine *, size_t frame, bool again)   \
    EVENT(returned, AT_LANE, const struct routine *, bool again)               \
    EVENT(passed_value, AT_LANE, size_t to, ptrdiff_t from, size_t bytes)
// clang-format on

#define FIELD(name, ...) void (*name)(struct observer *, __VA_ARGS__);
struct observer {
    int slot;
    bool (*wants)(struct observer *, const struct launch *); // NULL: all
    void (*allocated)(struct observer *, struct buffer *);
    void (*released)(struct observer *, struct buffer *);
    void (*discarded)(struct observer *, struct cluster *);
    EVENTS(FIELD)
};
#undef FIELD
#define OBSERVER UNUSED struct observer *o
#define NOTE(thing) ((thing)->notes[o->slot])
// This observer's note on something, made as zeros if it has none yet.
#define MADE_NOTE(thing, bytes) \
    (NOTE(thing) ? NOTE(thing) : (NOTE(thing) = aligned_zeros(bytes)))

#define FIELD(name, ...) struct observer *name[OBSERVERS + 1];
struct listeners { // each list ends with a NULL
    struct observer *const *all;
    EVENTS(FIELD)
};
#undef FIELD

#define TELL(list, event, ...)                                 \
    for (struct observer *const *each = (list); *each; each++) \
        if ((*each)->event)                                    \
    (*each)->event(*each, __VA_ARGS__)
#define ANNOUNCE(launch, event, ...)                                      \
    for (struct observer *const *each = (launch)->listeners.event; *each; \
         each++)                                                          \
    (*each)->event(*each, __VA_ARGS__)
#define IS_HEARD(launch, event) ((launch)->listeners.event[0] != NULL)
