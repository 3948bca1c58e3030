// Tangled from the chapter sim-profile; edit that.
#include "gpusim/profile/profile.h"

struct totals running;

void begin_profile(struct profile *p, const struct launch *l,
                   struct occupancy shape)
{
    if (!p->program) {
        p->program = l->program, p->costs = costs_of(l->program);
        p->tallies = zeroed(l->program->length, sizeof *p->tallies);
    }
    uint64_t each = (shape.grid - 1) / settings.card.multiprocessors + 1;
    uint64_t resident = MAX(MIN(each, (uint64_t)shape.blocks), 1);
    double left = 1024 * rates()->l1_kib -
                  (double)(resident * (shape.shared_bytes + 1024));
    running = (struct totals){p->costs, shape, resident,
                              .number = running.number + 1};
    running.l1_lines = (uint64_t)MAX(left, 16384) / LINE_BYTES;
    running.l2_lines = (uint64_t)(rates()->l2_share * settings.card.l2_kib * 8);
    empty_caches();
}

void profile_block(struct block *b)
{
    static _Thread_local struct worker *me;
    static _Thread_local uint64_t hired_for;
    const struct program *p = b->launch->program;
    if (hired_for != running.number) {
        hired_for = running.number, me = zeroed(1, sizeof *me);
        me->tallies = zeroed(p->length, sizeof *me->tallies);
        lock_grid();
        me->next = running.workers, running.workers = me;
        unlock_grid();
    }
    b->worker = me, b->gates[0] = b->gates[1] = 0;
    size_t bytes =
        sizeof(struct stopwatch) + p->register_count * sizeof(double);
    for (struct warp *w = b->warps; w < b->warps + b->warp_count; w++)
        w->stopwatch =
            w->stopwatch ? memset(w->stopwatch, 0, bytes) : zeroed(1, bytes);
}

void profile_retirement(struct block *b)
{
    double path = 0;
    for (const struct warp *w = b->warps; w < b->warps + b->warp_count; w++)
        path = MAX(path, MAX(w->stopwatch->busy, w->stopwatch->latest));
    b->worker->paths += path;
    b->worker->longest_path = MAX(b->worker->longest_path, path);
}

void add_tally(struct tally *to, const struct tally *from, double times)
{
    for (int e = 0; e < ENTRIES; e++)
        to->of[e] += times * from->of[e];
}

void end_profile(struct profile *p, const struct launch *l)
{
    double scale = (double)running.shape.grid / (double)l->blocks;
    struct tally all = {0};
    for (struct worker *w; (w = running.workers); free(w->tallies), free(w)) {
        for (uint32_t i = 0; i < p->program->length; i++) {
            struct tally *t = &w->tallies[i];
            const struct cost *c = &p->costs[i];
            for (int pipe = 0; pipe < PIPES; pipe++)
                t->of[pipe] += t->of[WARPS_RUN] * c->cycles[pipe];
            t->of[FLOPS] = t->of[LANES_RUN] * c->flops;
            p->unchecked |=
                t->of[WARPS_RUN] > 0 &&
                (t->of[TENSORS] > 0 || has(&p->program->code[i], "bulk"));
            if (c->busy == 0)
                t->of[WARPS_RUN] = t->of[LANES_RUN] = 0;
            add_tally(&all, t, scale), add_tally(&p->tallies[i], t, scale);
        }
        running.mean_path += w->paths / (double)l->blocks;
        running.longest_path = MAX(running.longest_path, w->longest_path);
        running.hottest = MAX(running.hottest, scale * w->hottest);
        running.workers = w->next;
    }
    double bounds[LIMITS], seconds = estimate(bounds, &all, &running);
    for (int limit = 0; limit < LIMITS; limit++)
        p->bounds[limit] += bounds[limit];
    if (seconds > p->slowest)
        p->slowest = seconds, p->shape = running.shape;
    p->launches++, p->seconds += seconds, p->sampled |= scale > 1;
    p->longest_warp += scale * (double)l->counts[LONGEST_WARP];
    p->hottest = MAX(p->hottest, running.hottest);
}

void clear_profile(struct profile *p)
{
    if (p->program)
        memset(p->tallies, 0, p->program->length * sizeof *p->tallies);
    *p = (struct profile){p->program, p->costs, p->tallies};
}
