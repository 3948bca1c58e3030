// Tangled from the chapter sim-memory; edit that.
// One access to memory by the lanes of a warp.
#pragma once
#include "gpusim/engine/machine.h"

enum role {
    IN_REGISTERS, // each lane's own
    RELAYED,      // by a copy, from a lane's load to the same lane's store
    IN_MATRIX,
    BLENDED, // with other texels, into the registers
    PRINTED,
    PLAIN // the values come from no register, and go to none
};

struct background {
    enum family family;
    bool pending;      // it goes on until it is awaited
    int owner;         // the lane that asked for all of it, or -1
    struct gate *gate; // of the mbarrier that counts it, or NULL
};

struct request {
    VECTOR uint32_t offset[32];  // in the buffer, from `origin`
    lanes lanes, steps, repeats; // of the present piece
    lanes left;                  // not yet served
    enum use use;
    unsigned bytes, alignment; // for each lane
    enum role role;
    struct buffer *buffer;
    uint64_t origin; // 0, unless the buffer has more than 4 GiB
    const struct background *background;
    const struct operand *registers;
    const char *values; // of a store: lane l's are at l * pitch
    unsigned pitch;
    const struct matrix *matrix;
    const uint16_t *elements; // each lane's first, in that matrix
    int element_step;
    enum space space;            // as the instruction gave it
    VECTOR uint64_t address[32]; // generic; only for `requested` and `strayed`
};

static inline uint64_t offset_of(const struct request *r, unsigned lane)
{
    return r->origin + r->offset[lane];
}

void begin_request(struct request *, const struct warp *,
                   const struct operand *, enum space, enum use, unsigned bytes,
                   lanes);
// The same for addresses that the caller fills in.
void blank_request(struct request *, enum use, unsigned bytes, enum role);
bool next_piece(AT_WARP, struct request *);
// These serve every piece. Lane l's bytes are at rows + l * pitch.
void read_rows(AT_WARP, struct request *, void *rows, unsigned pitch);
void write_rows(AT_WARP, struct request *, const void *rows, unsigned pitch);
// For one lane, which needs the value for itself.
uint64_t read_value(AT_LANE, uint64_t address, unsigned bytes, enum role);
void write_value(AT_LANE, uint64_t address, unsigned bytes, uint64_t value);
void require_multiple(AT_LANE, uint64_t, unsigned of, const char *what);
const char *verb(enum use);

// Between these two, no other worker makes an access that must be whole.
void begin_whole(AT_WARP);
void end_whole(struct warp *);

INLINED void find_runs(struct request *r, lanes mask, unsigned bytes)
{
    VECTOR uint32_t before[32];
    previous_words(before, r->offset);
    lanes pairs = mask & mask << 1;
    r->lanes = mask;
    r->steps = pairs & WHERE(l, r->offset[l] - before[l] == bytes);
    r->repeats = pairs & WHERE(l, r->offset[l] == before[l]);
}

// Would it be quicker to take the lanes one by one?
INLINED bool is_scattered(const struct request *r)
{
    lanes both = (r->steps & r->repeats << 1) | (r->repeats & r->steps << 1);
    return __builtin_popcount((r->lanes & ~r->steps & ~r->repeats) | both) > 4;
}

struct run {
    unsigned first, count;
    lanes lanes;
    bool repeats;
};

INLINED struct run first_run(const struct request *r, lanes left)
{
    if (!left)
        return (struct run){0};
    unsigned first = FIRST_LANE(left);
    bool repeats = r->repeats >> first & 2;
    unsigned count =
        1 + FIRST_LANE(~((repeats ? r->repeats : r->steps) >> first >> 1));
    return (struct run){first, count, first_lanes(count) << first, repeats};
}

// NOLINTBEGIN(bugprone-macro-parentheses): it declares `each`
#define EACH_RUN(each, r)                                        \
    for (struct run each = first_run(r, (r)->lanes); each.count; \
         each =                                                  \
             first_run(r, (r)->lanes & ~first_lanes(each.first + each.count)))
// NOLINTEND(bugprone-macro-parentheses)

INLINED bool change_is_news(const struct warp *w, const struct buffer *b)
{
    return !w->changed || !w->block->cluster->changed ||
           (!w->launch->changed && is_global(b));
}

INLINED void note_change(struct warp *w, const struct buffer *b)
{
    w->changed = w->block->cluster->changed = true;
    if (!w->launch->changed && b && is_global(b))
        w->launch->changed = true;
}
