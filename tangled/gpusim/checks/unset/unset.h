// Tangled from the chapter sim-checks; edit that.
// Following values that were never set.
#pragma once
#include "gpusim/checks/checks.h"
#include "gpusim/engine/matrix.h"

enum { NEVER_WRITTEN, SET = 15, FIRST_ORIGIN, SPOILED = 1 };
enum cause { UNWRITTEN, UNASSIGNED, ABSENT_LANE };

static inline bool is_spoiled(uint8_t state)
{
    return state >= FIRST_ORIGIN && (state & SPOILED);
}

struct unset {
    struct monitor monitor;
    pthread_mutex_t lock;
    _Atomic int origin_count;
    bool warned;
    struct origin {
        const struct program *program;
        site site;
        enum cause cause;
        _Atomic uint64_t launch;
        struct trace trace;
        char *thread;
        struct buffer buffer;
        uint64_t detail; // an offset in the buffer, or the absent lane
    } origins[128];
};

struct marks {
    lanes lanes;
    uint8_t origin; // NEVER_WRITTEN for a variable that was never assigned
    bool listed;
};

struct registers {         // of a warp
    uint32_t count, *list; // those that have any lane marked
    struct marks offers, of[];
};

struct states { // of a buffer
    uint8_t *of;
    size_t words;
    size_t known; // the words before this are all set; only a hint
    bool all_set;
};

struct cargo { // of a worker: the states of values that are in no register
    lanes relayed;
    uint8_t relay[32][16];
    bool any[PARTS];
    uint8_t elements[PARTS][MOST_ELEMENTS];
};

// Returns the odd one of the pair.
uint8_t new_origin(struct observer *, AT_LANE, enum cause,
                   const struct buffer *, uint64_t detail);
uint8_t spoil(struct observer *, AT_LANE, uint8_t origin);
_Noreturn void blame(struct observer *, uint8_t origin,
                     const char *what_became_of_it);
void mark_register(struct observer *, struct warp *, uint32_t id, lanes,
                   lanes unset, uint8_t origin);
void set_range(struct states *, uint64_t offset, size_t bytes);
uint64_t **live_registers(const struct program *);
void follow_registers(struct observer *);
void follow_memory(struct observer *);
void follow_matrices(struct observer *);
void follow_copy(struct observer *, struct work *);
void start_registers(struct observer *, struct block *);
void start_memory(struct observer *, struct block *);
void enter_routine(struct observer *, struct warp *, lanes,
                   const struct routine *);

static inline bool is_watching(const struct observer *o, const struct warp *w)
{
    return w->watchers >> o->slot & 1;
}

static inline struct cargo *cargo_of(const struct observer *o,
                                     const struct warp *w)
{
    return NOTE(w->block->cluster->worker);
}

static inline struct cargo *load_cargo(const struct observer *o, struct warp *w)
{
    return MADE_NOTE(w->block->cluster->worker, sizeof(struct cargo));
}

#define POISON 0xfffbadffU
