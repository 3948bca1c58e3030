// Tangled from the chapter sim-warps; edit that.
// Warps, blocks, clusters and launches.
#pragma once
#include "gpusim/base/settings.h"
#include "gpusim/engine/buffer.h"
#include "gpusim/engine/events.h"
#include <pthread.h>

// NOLINTNEXTLINE(*.Padding): its vectors must be aligned
struct warp {
    char *registers; // NULL before its first turn, and after its last
    const struct instruction *next, *code;
    lanes live, active, blocked, resting, meeting, carry;
    unsigned watchers; // a bit for each observer that wants every instruction
    int fuel;          // jumps backward that it may make in this turn
    bool running;
    bool changed; // memory, since it last went round a spin
    unsigned index, turns;
    struct block *block;
    struct launch *launch;
    NOTES;
    lanes at_cluster, awaits_cluster; // has arrived at its barrier; waits there
    uint64_t ticks;
    VECTOR uint32_t pc[32], rank[32], depth[32];
    VECTOR uint32_t members[32], offer[32], offer_high[32];
    struct return_point *calls[32];
    struct buffer local;
};

enum { NAMED_BARRIERS = 16, ALL_BARRIERS = NAMED_BARRIERS + 8 };

struct gate {
    uint64_t phase; // the times that it has opened
    uint64_t notes[OBSERVERS];
};

struct barrier {
    const struct instruction *first; // at which a thread arrived
    unsigned first_thread, expected, warps, threads, votes;
    lanes arrived[32], waiting[32];
    struct gate gate;
};

struct mbarrier {
    struct gate gate;
    struct block *block;
    uint32_t address, number; // in its block's shared memory, and list
    int64_t expected, pending, bytes;
};

struct block {
    struct launch *launch;
    struct cluster *cluster;
    unsigned index[3], rank, warp_count, live_warps;
    uint64_t number, serial; // in its grid; in the order of starting
    struct warp *warps;
    struct buffer *arrays;
    NOTES;
    uint32_t barriers_in_use; // a bit for each
    struct mbarrier **mbarriers;
    size_t mbarrier_count;
    struct barrier barriers[ALL_BARRIERS];
};

struct cluster {
    struct worker *worker;
    struct cluster *next;
    struct block *blocks;
    unsigned size, live_blocks;
    size_t dynamic_shared, local_bytes; // that its storage was made for
    bool changed, spun;                 // in this round
    bool any_arrived;                   // at its gate
    struct gate gate;
    struct watch {
        uint64_t progress, rounds, spun_rounds, digest;
        double since;
        bool stuck, proved;
    } watch;
    NOTES;
};

// NOLINTBEGIN(bugprone-macro-parentheses): these declare b and w
#define EACH_BLOCK(b, c) \
    for (struct block *b = (c)->blocks; b < (c)->blocks + (c)->size; b++)
#define EACH_WARP(w, b) \
    for (struct warp *w = (b)->warps; w < (b)->warps + (b)->warp_count; w++)
// NOLINTEND(bugprone-macro-parentheses)

struct services {
    struct buffer *(*buffer_near)(const struct launch *, uint64_t address);
    uint64_t (*resident)(const struct launch *); // blocks that fit on the card
    const struct texture *(*texture)(const struct launch *, uint64_t handle);
    // Carries out a function that has no body. False if it knows none such.
    bool (*call)(AT_LANE, const char *name);
};

struct shape {
    unsigned grid[3], block[3], cluster[3];
    size_t dynamic_shared;
};

struct launch {
    struct program *program;
    struct shape shape;
    const struct settings *settings;
    const struct services *services;
    void *owner; // for the services
    const struct trace *trace;
    struct buffer parameters;
    uint64_t workspace; // where the blocks of a cooperative launch meet
    uint64_t first;     // the serial of its first block
    uint64_t blocks;    // that are run
    uint64_t stratum;   // for a sample: one cluster in so many is run; or 0
    unsigned threads, cluster_size;
    unsigned gpus;            // a bit for each whose memory it can reach
    size_t stack_bytes;       // the program's limit for a thread
    int fuel;                 // for a warp's turn
    bool alone;               // it is to have only one worker
    bool changed;             // has it changed global memory?
    pthread_mutex_t *whole;   // held during an access that must not be torn
    const _Atomic bool *halt; // set from outside to end it early
    struct listeners listeners;
    char *_Atomic failure; // what ended it early: an assertion or a trap
    bool asserted;
    struct finding *_Atomic finding;
    struct pool *pool;
    uint32_t *thread_index[3]; // of each thread of a block
    NOTES;
};

struct worker { // a thread of the host
    struct launch *launch;
    struct storage *storage;
    struct cluster *clusters;
    _Atomic unsigned stores; // odd while it is making one
    bool holds_whole;
    pthread_t thread;
    NOTES;
};

INLINED uint32_t *words(const struct warp *w, const struct operand *o)
{
    return (uint32_t *)(w->registers + o->at);
}

INLINED uint64_t *longs(const struct warp *w, const struct operand *o)
{
    return (uint64_t *)(w->registers + o->wide_at);
}

INLINED lanes truth(const struct warp *w, const struct operand *o)
{
    lanes mask = *words(w, o);
    return (o->constant ? -(lanes)(mask != 0) : mask) ^ -(lanes)o->negated;
}

INLINED void set_truth(struct warp *w, const struct operand *o, lanes value,
                       lanes mask)
{
    *words(w, o) = (*words(w, o) & ~mask) | (value & mask);
}

// Those of the lanes for which the instruction's guard is true.
INLINED lanes guarded(AT_WARP, lanes mask)
{
    return in->guarded
               ? mask & (*(lanes *)(w->registers + in->guard_at) ^ in->flip)
               : mask;
}

static inline uint64_t get(const struct warp *w, const struct operand *o,
                           unsigned lane)
{
    return o->bytes == 8   ? longs(w, o)[lane]
           : o->bytes == 4 ? words(w, o)[lane]
                           : truth(w, o) >> lane & 1;
}

static inline void put(struct warp *w, const struct operand *o, unsigned lane,
                       uint64_t value)
{
    if (o->bytes == 8)
        longs(w, o)[lane] = value;
    else if (o->bytes == 4)
        words(w, o)[lane] = (uint32_t)value;
    else
        set_truth(w, o, -(lanes)(value & 1), 1U << lane);
}

// A word for each of the lanes, whatever the size of the register.
INLINED void put_words(struct warp *w, const struct operand *o,
                       const uint32_t *values, lanes mask)
{
    if (o->bytes == 4)
        move_words(words(w, o), values, mask);
    else
        EACH_LANE (l, mask)
            put(w, o, l, values[l]);
}

// The instruction that a lane will run next.
static inline const struct instruction *place_of_lane(const struct warp *w,
                                                      unsigned lane)
{
    return w->active >> lane & 1 ? w->next : w->code + w->pc[lane];
}

enum outcome { ENDED, IDLE, STUCK }; // STUCK: provably, until memory changes
void begin_launch(struct launch *, struct observer *const *);
enum outcome run_launch(struct launch *);
void end_launch(struct launch *);
const struct cluster *waiting_cluster(const struct launch *);
uint64_t blocks_started(const struct launch *);
uint64_t block_number(const struct launch *, uint64_t nth); // to be started
void let_others_store(struct worker *); // what they have already announced

struct storage { // that a worker uses again and again
    char *files[64];
    size_t file_count;
    struct cluster *spare;
};
struct cluster *start_cluster(struct worker *, uint64_t nth);
void retire_cluster(struct cluster *);
void drop_storage(struct storage *, const struct launch *);
void take_registers(struct warp *);
void return_registers(struct warp *);
void index_threads(struct launch *);
void fill_specials(struct warp *);
bool is_stuck(struct cluster *, uint64_t progress);
void resolve_deadlock(struct cluster *);

void run_warp(struct warp *);
void reschedule(struct warp *); // chooses the active lanes afresh
void park(struct warp *, lanes, uint32_t pc, uint32_t rank);
void block_lanes(struct warp *, lanes);
void end_lanes(struct warp *, lanes);
void fail_launch(struct warp *, char *why);
handler meet, meet_warpgroup, pass_label, take_branch;
void retry_meetings(struct warp *);
void retry_barriers(struct warp *);
void retry_cluster(struct cluster *);
char *argument(struct warp *, const struct operand *, unsigned lane, size_t);
void set_result(AT_LANE, uint64_t value, size_t bytes); // of a supplied call

char *thread_name(const struct launch *, unsigned thread);
char *block_name(const struct launch *, uint64_t number);
const char *line_of(AT_LANE);
const char *callers_of(AT_LANE); // a line of a message, or ""
char *who(AT_LANE);              // FILE:LINE: kernel K: thread T of block B
_Noreturn void fault(AT_LANE, const char *format, ...) PRINTF(4);
_Noreturn void unsupported(AT_LANE, const char *what);
