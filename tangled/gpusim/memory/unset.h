// Tangled from the chapter sim-memory; edit that.
// Following values that were never set.
#pragma once
#include "gpusim/warps/machine.h"

enum { NEVER_WRITTEN, SET, IN_FLIGHT, FIRST_ORIGIN = 4, SPOILED = 1 };
enum cause { UNWRITTEN, UNASSIGNED, ABSENT_LANE };

// `detail` is an offset in the buffer, or the absent lane. Returns the odd one.
uint8_t new_origin(AT_LANE, enum cause, const struct buffer *, uint64_t detail);
uint8_t spoil(AT_LANE, uint8_t origin);
_Noreturn void blame(uint8_t origin, const char *what_became_of_it);
void spread_unset(struct warp *, const struct instruction *, lanes);
void blame_operand(struct warp *, const struct instruction *,
                   const struct operand *, lanes, const char *use);

static inline bool is_spoiled(uint8_t state)
{
    return state >= FIRST_ORIGIN && (state & SPOILED);
}

static inline void mark_set(struct warp *w, const struct operand *o, lanes mask)
{
    for (int i = 0; i < o->count; i++)
        w->unset[o->list[i].id].lanes &= ~mask;
}

static inline void mark_unset(struct warp *w, const struct operand *o,
                              lanes mask, lanes unset, uint8_t origin)
{
    struct unset *u = &w->unset[o->id];
    u->lanes = (u->lanes & ~mask) | (unset & mask);
    u->origin = unset & mask ? origin : u->origin;
}

static inline void require_set(struct warp *w, const struct instruction *in,
                               const struct operand *o, lanes mask,
                               const char *use)
{
    if (w->unset[o->id].lanes & mask)
        blame_operand(w, in, o, mask, use);
}

static inline void follow_unset(struct warp *w, const struct instruction *in,
                                lanes mask)
{
    const uint32_t *s = in->sources;
    struct unset *u = w->unset;
    if (in->simple && !((u[s[0]].lanes | u[s[1]].lanes | u[s[2]].lanes) & mask))
        u[in->op->id].lanes &= ~mask;
    else
        spread_unset(w, in, mask);
}
