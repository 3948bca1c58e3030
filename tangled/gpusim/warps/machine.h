// Tangled from the chapter sim-warps; edit that.
// Warps, blocks and launches.
#pragma once
#include "gpusim/memory/buffer.h"
#include "gpusim/memory/counts.h"
#include "gpusim/memory/order.h"

struct unset {
    lanes lanes; // those in which a register holds no proper value
    uint8_t origin;
};

struct warp {
    char *base[2]; // of its registers, and of the constants
    struct unset *unset;
    const struct instruction *next, *code;
    lanes live, active, blocked, resting, meeting, carry;
    uint32_t pc[32], rank[32], last_store[32];
    struct block *block;
    unsigned index, turns;
    int fuel;     // jumps backward that it may make in this turn
    bool changed; // memory, since it last went round a spin
    uint64_t ticks, requests, offer[32];
    lanes members[32], unset_offers;
    uint8_t offer_origin;
    struct return_point *calls[32];
    uint32_t depth[32];
    struct buffer local;
    struct warp_order order;
    struct copies *copies;
    struct stopwatch *stopwatch; // if it is being profiled
};

enum { FUEL = 256 };
enum { NAMED_BARRIERS = 16, ALL_BARRIERS = NAMED_BARRIERS + 8 };

struct barrier {
    const struct instruction *first; // at which a thread arrived
    unsigned first_thread, expected, warps, threads, votes;
    lanes arrived[32], waiting[32];
    knowledge knowledge;
};

struct block {
    struct launch *launch;
    struct block *next;
    unsigned index[3], warp_count, live_warps;
    uint64_t number, serial;
    size_t dynamic_shared;
    struct warp *warps;
    struct buffer *arrays;
    struct barrier barriers[ALL_BARRIERS];
    struct mbarrier *mbarriers;
    size_t mbarrier_count;
    struct block_order order;
    bool changed, spun; // in this round
    struct watch {
        uint64_t progress, rounds, spun_rounds, digest;
        double since;
        bool stuck;
    } watch;
    uint64_t counts[COUNTS];
    struct worker *worker; // these two are the profile's
    double gates[2];
};

struct launch {
    struct program *program;
    struct work *work;
    unsigned grid[3], block[3], threads;
    size_t dynamic_shared;
    struct buffer parameters;
    uint64_t workspace; // where the blocks of a cooperative launch meet
    uint64_t (*resident)(const struct launch *); // blocks that fit on the card
    void *kernel;                                // for that function
    uint32_t *shuffle;
    uint64_t blocks, window, counts[COUNTS];
    uint64_t stratum; // for a sample: one block in so many is run; or else 0
    char *_Atomic failure; // what ended it early: an assertion or a trap
    bool asserted;
};

static inline uint32_t *words(const struct warp *w, const struct operand *o)
{
    return (uint32_t *)(w->base[o->constant] + o->at);
}

static inline uint64_t *longs(const struct warp *w, const struct operand *o)
{
    return (uint64_t *)(w->base[o->constant] + o->wide_at);
}

static inline lanes truth(const struct warp *w, const struct operand *o)
{
    lanes mask = *words(w, o);
    return (o->constant ? -(lanes)(mask != 0) : mask) ^ -(lanes)o->negated;
}

static inline void set_truth(struct warp *w, const struct operand *o,
                             lanes value, lanes mask)
{
    *words(w, o) = (*words(w, o) & ~mask) | (value & mask);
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

void run_grid(struct launch *);
uint64_t block_number(const struct launch *, uint64_t nth); // to be started
struct block *start_block(struct launch *, uint64_t nth);
void retire_block(struct block *);
void lock_grid(void);
void unlock_grid(void);
void run_warp(struct warp *);
void reschedule(struct warp *); // parks the active lanes, and chooses afresh
void park(struct warp *, lanes, uint32_t pc, uint32_t rank);
void block_lanes(struct warp *, lanes);
void end_lanes(struct warp *, lanes);
void fill_specials(struct warp *);
bool is_stuck(struct block *, uint64_t progress);
_Noreturn void report_hang(const struct block *, uint64_t resident);
void check_deadlock(struct block *);

handler meet, call_library, meet_warpgroup;
void retry_meetings(struct warp *);
void retry_barriers(struct warp *);
bool binds_every_thread(struct program *, const struct instruction *barrier);
char *argument(struct warp *, const struct operand *, unsigned lane, size_t);
void flush_printf(void);
bool printf_is_waiting(void);

#define AT_LANE struct warp *w, const struct instruction *in, unsigned lane
char *thread_name(const struct launch *, unsigned thread);
char *block_name(const struct launch *, uint64_t number);
const char *line_of(AT_LANE);
char *who(AT_LANE); // FILE:LINE: kernel K: thread T of block B
_Noreturn void fault(AT_LANE, const char *format, ...) PRINTF(4);
_Noreturn void unsupported(AT_LANE, const char *what);
