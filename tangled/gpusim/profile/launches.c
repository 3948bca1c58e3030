// Tangled from the chapter sim-profile; edit that.
#include "gpusim/device/kernel.h"
#include "gpusim/profile/profile.h"
#include <stdatomic.h>

struct profiler {
    struct monitor monitor;
    struct caches *caches;
    struct profile *
        *order; // those that have had a launch since they were taken
    size_t count, taken;
    double estimated;
};

static struct occupancy occupancy_of(struct kernel *k, const struct launch *l)
{
    const struct card *c = &l->settings->card;
    size_t dynamic = l->shape.dynamic_shared;
    int threads = (int)l->threads, blocks = blocks_at_once(k, threads, dynamic);
    const char *limit =
        (blocks + 1) * ROUND_UP(threads, 32) > c->threads ? "threads"
        : blocks == c->blocks                             ? "blocks"
        : (blocks + 1) * shared_taken(k, dynamic) > 1024UL * c->shared_kib
            ? "shared memory"
            : "registers";
    return (struct occupancy){registers_of(k),
                              threads,
                              blocks,
                              k->program->static_shared + dynamic,
                              spills_of(k),
                              volume(l->shape.grid),
                              limit};
}

static void launch_began(OBSERVER, struct launch *l)
{
    const struct card *card = &l->settings->card;
    struct profile *p = NOTE(l->program);
    if (!p) {
        p = NOTE(l->program) = zeroed(1, sizeof *p);
        *p = (struct profile){l->program, card, costs_of(l->program, card),
                              zeroed(l->program->length, sizeof *p->tallies)};
    }
    struct occupancy shape = occupancy_of(work_of(l)->command.kernel, l);
    uint64_t each = (shape.grid - 1) / card->multiprocessors + 1;
    uint64_t resident = MAX(MIN(each, (uint64_t)shape.blocks), 1);
    double left = 1024 * rates(card)->l1_kib -
                  (double)(resident * (shape.shared_bytes + 1024));
    struct totals *t = NOTE(l) = zeroed(1, sizeof *t);
    *t = (struct totals){
        card,
        p->costs,
        ((struct profiler *)o)->caches,
        shape,
        resident,
        (uint64_t)MAX(left, 16384) / LINE_BYTES,
        (uint64_t)(rates(card)->l2_share * (float)card->l2_kib * 8)};
    empty_caches(t);
    l->fuel = 1;
}

static void block_began(OBSERVER, struct block *b)
{
    const struct program *p = b->launch->program;
    struct totals *t = NOTE(b->launch);
    struct share *share = NOTE(b->cluster->worker);
    if (!share) {
        share = NOTE(b->cluster->worker) = aligned_zeros(sizeof *share);
        share->tallies = zeroed(p->length, sizeof *share->tallies);
        share->touched = zeroed(p->length, sizeof *share->touched);
        share->next = atomic_exchange(&t->shares, share);
    }
    size_t bytes =
        sizeof(struct stopwatch) + p->register_count * sizeof(double);
    double *gates =
        memset(MADE_NOTE(b, 2 * sizeof *gates), 0, 2 * sizeof *gates);
    EACH_WARP (w, b) {
        struct stopwatch *s = memset(MADE_NOTE(w, bytes), 0, bytes);
        s->block = b, s->launch = t, s->share = share, s->gates = gates;
        w->watchers |= 1U << o->slot;
    }
}

static void instruction(OBSERVER, AT_WARP, lanes active, lanes mask)
{
    profile_step(NOTE(w), in, active, mask);
}

static void requested(OBSERVER, AT_WARP, const struct request *r)
{
    struct stopwatch *s = NOTE(w);
    s->in = in, s->now = in - w->code;
    profile_request(s, r);
}

static void cluster_ended(OBSERVER, struct cluster *c)
{
    EACH_BLOCK (b, c) {
        struct share *share = ((struct stopwatch *)NOTE(b->warps))->share;
        double path = 0;
        uint64_t requests = 0;
        EACH_WARP (w, b) {
            const struct stopwatch *s = NOTE(w);
            path = MAX(path, MAX(s->busy, s->latest)),
            requests = MAX(requests, s->requests);
        }
        share->paths += path,
            share->longest_path = MAX(share->longest_path, path);
        share->blocks++, share->longest_warps += requests;
    }
}

void add_tally(struct tally *to, const struct tally *from, double times)
{
    for (int e = 0; e < ENTRIES; e++)
        to->of[e] += times * from->of[e];
}

static void add_share(const struct profile *p, struct tally *each,
                      struct totals *launch, struct share *share, double scale)
{
    for (uint32_t i = 0; i < p->program->length; i++) {
        struct tally *t = &share->tallies[i];
        const struct cost *c = &p->costs[i];
        for (int pipe = 0; pipe < PIPES; pipe++)
            t->of[pipe] += t->of[WARPS_RUN] * c->cycles[pipe];
        t->of[FLOPS] = t->of[LANES_RUN] * c->flops;
        if (c->busy == 0)
            t->of[WARPS_RUN] = t->of[LANES_RUN] = 0;
        add_tally(&each[i], t, scale);
        launch->touched[i] = MAX(launch->touched[i], share->touched[i]);
    }
    free(share->tallies), free(share->touched);
}

// Returns the sum. What each instruction did is added to the profile.
static struct tally sum_up(struct profile *p, const struct launch *l,
                           struct totals *t)
{
    uint32_t length = p->program->length;
    struct tally all = {0}, *each = zeroed(length, sizeof *each);
    double blocks = 0;
    for (const struct share *s = t->shares; s; s = s->next)
        blocks += (double)s->blocks;
    double scale = (double)t->shape.grid / MAX(blocks, 1);
    t->touched = zeroed(length, sizeof *t->touched);
    for (struct share *s; (s = t->shares); free(s)) {
        add_share(p, each, t, s, scale);
        p->longest_warp += scale * (double)s->longest_warps;
        t->mean_path += s->paths / MAX(blocks, 1);
        t->longest_path = MAX(t->longest_path, s->longest_path);
        t->hottest = MAX(t->hottest, scale * s->hottest), t->shares = s->next;
    }
    if (scale > 1)
        bound_traffic(each, t, l), p->sampled = true;
    add_spills(each, t, length);
    for (uint32_t i = 0; i < length; i++)
        add_tally(&all, &each[i], 1), add_tally(&p->tallies[i], &each[i], 1);
    free(each), free(t->touched);
    return all;
}

static void launch_ended(OBSERVER, struct launch *l)
{
    struct profiler *profiler = (struct profiler *)o;
    struct profile *p = NOTE(l->program), aside = *p;
    if (l->settings->estimating)
        p = &aside, p->tallies = zeroed(p->program->length, sizeof *p->tallies);
    struct totals *t = NOTE(l);
    struct tally all = sum_up(p, l, t);
    double bounds[LIMITS], seconds = estimate(bounds, &all, t);
    if (p == &aside) {
        profiler->estimated += seconds, free(p->tallies), free(t);
        return;
    }
    for (int limit = 0; limit < LIMITS; limit++)
        p->bounds[limit] += bounds[limit];
    if (seconds > p->slowest)
        p->slowest = seconds, p->shape = t->shape;
    if (p->launches++ == 0)
        APPEND(profiler->order, profiler->count) = p;
    p->seconds += seconds, p->hottest = MAX(p->hottest, t->hottest);
    free(t);
}

struct profile *take_profile(OBSERVER)
{
    struct profiler *p = (struct profiler *)o;
    if (p->taken < p->count)
        return p->order[p->taken++];
    p->taken = p->count = 0;
    return NULL;
}

double take_estimate(OBSERVER)
{
    struct profiler *p = (struct profiler *)o;
    double seconds = p->estimated;
    return p->estimated = 0, seconds;
}

static bool wants(OBSERVER, const struct launch *l)
{
    return l->settings->profiling || l->settings->estimating;
}

void clear_profile(struct profile *p)
{
    memset(p->tallies, 0, p->program->length * sizeof *p->tallies);
    *p = (struct profile){p->program, p->card, p->costs, p->tallies};
}

struct observer *add_profiler(struct device *d)
{
    struct profiler *p =
        add_monitor(d, sizeof *p,
                    (struct monitor){{.wants = wants,
                                      .launch_began = launch_began,
                                      .launch_ended = launch_ended,
                                      .cluster_ended = cluster_ended,
                                      .block_began = block_began,
                                      .instruction = instruction,
                                      .requested = requested}});
    p->caches = new_caches();
    follow_background(&p->monitor.observer);
    return &p->monitor.observer;
}
