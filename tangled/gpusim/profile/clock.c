// Tangled from the chapter sim-profile; edit that.
#include "gpusim/profile/profile.h"

enum { FILLED = 64 }; // the longest wait that other instructions can fill

void profile_step(struct stopwatch *s, const struct instruction *in,
                  lanes active, lanes mask)
{
    s->in = in, s->now = in - s->block->launch->program->code;
    const struct cost *c = &s->launch->costs[s->now];
    double *tally = s->share->tallies[s->now].of;
    if (s->polling && labs(in - s->polling) < 8) // a GPU would sleep, not spin
        return;
    s->polling = c->polls ? in : NULL;
    tally[WARPS_RUN]++;
    tally[LANES_RUN] += __builtin_popcount(c->branches ? active : mask);
    if (s->at_barrier) {
        s->busy = s->floor = MAX(s->floor, s->gates[s->barriers % 2]);
        s->barriers++;
    }
    double start = MAX(s->floor, c->loads ? s->stored[in->space == SHARED] : 0);
    for (int i = c->results; i < c->count; i++)
        start = MAX(start, s->ready[c->registers[i]]);
    for (int i = 0; i < c->results && mask; i++)
        s->ready[c->registers[i]] = start + (c->in_background ? 0 : c->latency);
    if (c->in_background)
        s->queues[PRODUCTS].done =
            MAX(s->queues[PRODUCTS].done, MAX(start, s->busy)) +
            c->cycles[TENSORS];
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
        s->gates[s->barriers % 2] = MAX(s->gates[s->barriers % 2], s->floor);
}
