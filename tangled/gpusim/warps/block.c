// Tangled from the chapter sim-warps; edit that.
#include "gpusim/memory/copies.h"
#include "gpusim/memory/unset.h"
#include "gpusim/profile/profile.h"
#include "gpusim/warps/machine.h"

static void make_warp(struct warp *w, struct block *b, const struct program *p)
{
    size_t bytes = ROUND_UP(p->register_bytes + 256, 64);
    w->base[0] = aligned_alloc(64, bytes), w->base[1] = p->constants;
    if (!w->base[0])
        stop(NOT_SIMULATED, "gpusim: no memory is left for the registers of %s",
             p->name);
    memset(w->base[0], 0, bytes);
    w->unset = zeroed(p->register_count, sizeof *w->unset);
    w->code = p->code, w->block = b, w->index = w - b->warps;
    w->local = (struct buffer){.kind = LOCALS,
                               .base = window(LOCAL),
                               .bytes = p->local_bytes,
                               .data = zeroed(32, p->local_bytes),
                               .state = zeroed(32, p->local_bytes)};
}

static struct block *make_block(const struct launch *launch)
{
    const struct program *p = launch->program;
    struct block *b = zeroed(1, sizeof *b);
    b->warp_count = (launch->threads + 31) / 32;
    b->dynamic_shared = launch->dynamic_shared;
    b->warps = zeroed(b->warp_count, sizeof *b->warps);
    for (unsigned i = 0; i < b->warp_count; i++)
        make_warp(&b->warps[i], b, p);
    b->arrays = zeroed(p->array_count, sizeof *b->arrays);
    for (uint32_t i = 0; i < p->array_count; i++) {
        const struct variable *v = p->arrays[i].variable;
        b->arrays[i] =
            (struct buffer){.kind = SHARED_ARRAY,
                            .base = window(SHARED) + p->arrays[i].address,
                            .bytes = v ? v->bytes : b->dynamic_shared,
                            .name = v ? v->name : "(dynamic)"};
        give_storage(&b->arrays[i]);
    }
    return b;
}

static void destroy_block(struct block *b, const struct program *p)
{
    for (struct warp *w = b->warps; w < b->warps + b->warp_count; w++)
        free(w->base[0]), free(w->unset), free(w->local.data),
            free(w->local.state), free(w->stopwatch);
    for (uint32_t i = 0; i < p->array_count; i++)
        drop_storage(&b->arrays[i]);
    free(b->warps), free(b->arrays), free(b);
}

static void start_warp(struct warp *w, const struct launch *launch)
{
    const struct program *p = launch->program;
    unsigned threads = MIN(launch->threads - 32 * w->index, 32);
    w->live = ALL_LANES >> (32 - threads);
    w->blocked = w->resting = w->meeting = 0;
    w->requests = 0;
    park(w, ALL_LANES, 0, p->code->rank);
    memset(w->last_store, 0, sizeof w->last_store);
    memset(w->calls, 0, sizeof w->calls);
    memset(w->depth, 0, sizeof w->depth);
    memset(w->local.state, NEVER_WRITTEN,
           p->routine_count > 1 ? 0 : 32 * w->local.bytes);
    for (unsigned l = 0; p->routine_count > 1 && l < 32; l++)
        memset(w->local.state + l * w->local.bytes, NEVER_WRITTEN,
               p->routines->frame_bytes);
    lanes unset = settings.off[UNINITIALISED] ? 0 : ALL_LANES;
    for (uint32_t id = 2; id < p->register_count; id++)
        w->unset[id] = (struct unset){unset, NEVER_WRITTEN};
    for (uint32_t i = 0; i < p->routine_count; i++)
        w->unset[p->routines[i].frame.id].lanes = 0;
    fill_specials(w);
}

static struct block *spare_block(struct launch *launch, uint64_t serial)
{
    struct program *p = launch->program;
    struct block *b;
    lock_grid();
    while ((b = p->spare_blocks)) {
        p->spare_blocks = b->next;
        if (b->warp_count == (launch->threads + 31) / 32 &&
            b->dynamic_shared == launch->dynamic_shared && b->serial < serial)
            break;
        destroy_block(b, p);
    }
    unlock_grid();
    return b ? b : make_block(launch);
}

struct block *start_block(struct launch *launch, uint64_t nth)
{
    uint64_t serial = launch->work->first + nth;
    struct block *b = spare_block(launch, serial);
    b->launch = launch, b->serial = serial;
    uint64_t n = b->number = block_number(launch, nth);
    for (int d = 0; d < 3; n /= launch->grid[d++])
        b->index[d] = n % launch->grid[d];
    b->live_warps = b->warp_count;
    b->watch = (struct watch){0};
    for (int i = 0; i < ALL_BARRIERS; i++)
        if (b->barriers[i].first)
            b->barriers[i] = (struct barrier){0};
    for (uint32_t i = 0; i < launch->program->array_count; i++)
        make_fresh(&b->arrays[i]);
    for (unsigned i = 0; i < b->warp_count; i++)
        start_warp(&b->warps[i], launch);
    start_order(b);
    if (settings.profiling)
        profile_block(b);
    return b;
}

void retire_block(struct block *b)
{
    struct program *p = b->launch->program;
    drop_copies(b);
    if (settings.profiling)
        profile_retirement(b);
    lock_grid();
    for (int c = 0; c < COUNTS; c++)
        b->launch->counts[c] += b->counts[c], b->counts[c] = 0;
    int spare = 0;
    for (const struct block *s = p->spare_blocks; s; s = s->next)
        spare++;
    if (spare < 2)
        b->next = p->spare_blocks, p->spare_blocks = b;
    unlock_grid();
    if (spare >= 2)
        destroy_block(b, p);
}
