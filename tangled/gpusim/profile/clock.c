// Tangled from the chapter sim-profile; edit that.
#include "gpusim/profile/profile.h"

enum { FILLED = 64 }; // the longest wait that other instructions can fill

void profile_step(AT_WARP, lanes mask)
{
    struct stopwatch *s = w->stopwatch;
    struct block *b = w->block;
    const struct cost *c = &running.costs[s->now = in - w->code];
    double *tally = b->worker->tallies[s->now].of;
    tally[WARPS_RUN]++;
    tally[LANES_RUN] += __builtin_popcount(c->branches ? w->active : mask);
    if (s->at_barrier) {
        s->busy = s->floor = MAX(s->floor, b->gates[s->barriers % 2]);
        s->barriers++;
    }
    double start = MAX(s->floor, c->loads ? s->stored[in->space == SHARED] : 0);
    start = MAX(start, c->awaits ? s->copied : 0);
    for (int i = c->results; i < c->count; i++)
        start = MAX(start, s->ready[c->registers[i]]);
    for (int i = 0; i < c->results && mask; i++)
        s->ready[c->registers[i]] = start + c->latency;
    s->start = start, s->at_barrier = c->meets;
    if (c->busy == 0) // it is no instruction at all
        return;
    // advance the warp's own time
    if (start > s->busy + FILLED)
        tally[STALLED] += start - s->busy, s->busy = start;
    s->busy += c->busy, s->latest = MAX(s->latest, start);
    if (c->stores)
        s->stored[in->space == SHARED] = s->latest;
    if (c->jumps) {
        tally[STALLED] += MAX(s->latest - s->busy, 0) + c->latency;
        s->busy = s->floor = MAX(s->busy, s->latest) + c->latency;
    }
    if (c->meets)
        b->gates[s->barriers % 2] = MAX(b->gates[s->barriers % 2], s->floor);
}
