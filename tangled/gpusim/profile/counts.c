// Tangled from the chapter sim-profile; edit that.
#include "gpusim/profile/counts.h"

struct counted {
    const char *name;
    bool listed;
    uint64_t counts[COUNTS];
};

struct counter {
    struct monitor monitor;
    struct counted **order;
    size_t count, taken;
    uint64_t launches,
        bytes; // of the longest chains, when the counts were last taken
};

static void requested(OBSERVER, AT_WARP, const struct request *r)
{
    uint64_t *counts = NOTE(w);
    lanes shared, global = global_lanes(r, &shared);
    bool loads = r->use < UPDATE;
    counts[LONGEST_WARP] += global || shared;
    if (r->use == UPDATE) {
        counts[ATOMICS_BY_WARP] += 1;
        counts[ATOMICS_BY_THREAD] += __builtin_popcount(r->left);
        return;
    }
    if (shared)
        counts[loads ? WAVEFRONTS_LOADING : WAVEFRONTS_STORING] +=
            wavefronts_of(r, shared);
    if (global) {
        counts[loads ? GLOBAL_LOADS : GLOBAL_STORES] += 1;
        counts[loads ? SECTORS_LOADED : SECTORS_STORED] +=
            sectors_in(r, global);
    }
}

static void exchanged(OBSERVER, AT_WARP, UNUSED lanes mask,
                      const uint32_t *from, UNUSED lanes absent)
{
    ((uint64_t *)NOTE(w))[SHUFFLES_BY_WARP] += from != NULL;
}

static void block_began(OBSERVER, struct block *b)
{
    EACH_WARP (w, b)
        memset(MADE_NOTE(w, COUNTS * sizeof(uint64_t)), 0,
               COUNTS * sizeof(uint64_t));
}

static void block_ended(OBSERVER, struct block *b)
{
    struct counted *k = NOTE(b->launch->program);
    for (int c = 0; c < CHAIN_LAUNCHES; c++) {
        uint64_t all = 0;
        EACH_WARP (w, b) {
            uint64_t own = ((const uint64_t *)NOTE(w))[c];
            all = c == LONGEST_WARP ? MAX(all, own) : all + own;
        }
        if (all)
            __atomic_fetch_add(&k->counts[c], all, __ATOMIC_RELAXED);
    }
}

static void launch_began(OBSERVER, struct launch *l)
{
    struct counter *all = (struct counter *)o;
    struct counted *k = MADE_NOTE(l->program, sizeof *k);
    const struct view *before = &work_of(l)->view;
    if (!k->listed)
        APPEND(all->order, all->count) = k, k->listed = true,
                           k->name = l->program->name;
    k->counts[KERNEL_LAUNCHES]++;
    k->counts[CHAIN_LAUNCHES] =
        MAX(k->counts[CHAIN_LAUNCHES],
            1 + MAX(before->launches, all->launches) - all->launches);
    k->counts[CHAIN_BYTES] = MAX(k->counts[CHAIN_BYTES],
                                 MAX(before->bytes, all->bytes) - all->bytes);
    l->alone |= (l->program->traits & ORDER_MATTERS) != 0;
}

const char *take_counts(OBSERVER, uint64_t counts[COUNTS])
{
    struct counter *all = (struct counter *)o;
    const struct device *d = device_of(o);
    for (size_t i = 0; i < d->stream_count; i++) {
        all->launches = MAX(all->launches, d->streams[i]->view.launches);
        all->bytes = MAX(all->bytes, d->streams[i]->view.bytes);
    }
    if (all->taken == all->count)
        return all->taken = all->count = 0, NULL;
    struct counted *k = all->order[all->taken++];
    memcpy(counts, k->counts, sizeof k->counts);
    *k = (struct counted){k->name};
    return k->name;
}

struct observer *add_counter(struct device *d)
{
    return add_monitor(d, sizeof(struct counter),
                       (struct monitor){{.launch_began = launch_began,
                                         .block_began = block_began,
                                         .block_ended = block_ended,
                                         .requested = requested,
                                         .exchanged = exchanged}});
}
