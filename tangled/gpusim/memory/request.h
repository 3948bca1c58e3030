// Tangled from the chapter sim-memory; edit that.
// One access to memory by the lanes of a warp.
#pragma once
#include "gpusim/warps/machine.h"

struct request {
    enum use use;
    unsigned bytes, alignment; // for each lane
    lanes left;                // not yet served
    uint64_t address[32];      // generic
    struct buffer *buffer;     // of the present piece
    enum space space;          // as the instruction gave it
    lanes lanes;
    uint64_t offset[32]; // the other lanes repeat the first of the piece
};

struct payload {
    uint8_t data[32], state[32];
};

#define AT_WARP struct warp *w, const struct instruction *in
void begin_request(struct request *, const struct warp *,
                   const struct operand *, enum space, enum use, unsigned bytes,
                   lanes);
bool next_piece(AT_WARP, struct request *);
const char *verb(enum use);
unsigned wavefronts_of(const struct request *, lanes); // of the shared banks

void read_payloads(AT_WARP, struct request *, struct payload *); // one a lane
void write_payloads(AT_WARP, struct request *, const struct payload *);
void read_lane(AT_LANE, enum space, uint64_t address, unsigned bytes,
               struct payload *);
void write_lane(AT_LANE, enum space, uint64_t address, unsigned bytes,
                const struct payload *);
// Between a register and bytes `at` onward of a payload.
void pack(const struct warp *, const struct operand *, unsigned lane,
          struct payload *, unsigned at, unsigned bytes);
void unpack(AT_LANE, const struct operand *, const struct payload *,
            unsigned at, unsigned bytes);

// Between these two, no other worker makes an access that must be whole.
void begin_whole(const struct instruction *);
void end_whole(const struct instruction *);

// These check the present piece for races; the second also stores it.
void note_piece(AT_WARP, const struct request *, bool all_set);
void store_piece(AT_WARP, const struct request *, const struct payload *);
_Noreturn void blame_copy(AT_LANE, const struct buffer *, uint64_t offset);

static inline void copy_part(struct payload *to, size_t at,
                             const struct payload *from, size_t start,
                             size_t bytes)
{
    memcpy(to->data + at, from->data + start, bytes);
    memcpy(to->state + at, from->state + start, bytes);
}

// The mark of a read-shared word changes with each launch, or each barrier.
static inline uint8_t current_mark(const struct warp *w, const struct buffer *b)
{
    return b->kind == SHARED_ARRAY ? w->block->order.mark
                                   : w->block->launch->work->mark;
}

static inline uint64_t generic(enum space space, uint64_t address)
{
    return window(space) + (window(space) ? (uint32_t)address : address);
}

static inline bool is_shared(uint64_t address)
{
    return address >> 32 == window(SHARED) >> 32;
}
