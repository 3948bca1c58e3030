// Tangled from the chapter sim-warps; edit that.
#include "gpusim/engine/machine.h"

void take_registers(struct warp *w)
{
    const struct program *p = w->launch->program;
    struct storage *s = w->block->cluster->worker->storage;
    w->registers = s->file_count
                       ? s->files[--s->file_count]
                       : memcpy(aligned_zeros(p->register_bytes + 256),
                                p->constants, p->constant_bytes);
    fill_specials(w);
}

void return_registers(struct warp *w)
{
    struct storage *s = w->block->cluster->worker->storage;
    if (s->file_count < COUNT_OF(s->files))
        s->files[s->file_count++] = w->registers;
    else
        free(w->registers);
    w->registers = NULL;
}

static size_t local_bytes(const struct launch *l)
{
    const struct program *p = l->program;
    size_t stack = MIN(8 * l->stack_bytes + (32 << 10), 4 << 20);
    return p->local_bytes + (p->routine_count > 1 ? ROUND_UP(stack, 16) : 0);
}

static void make_block(struct block *b, const struct launch *l)
{
    const struct program *p = l->program;
    size_t local = b->cluster->local_bytes;
    b->warp_count = (l->threads + 31) / 32;
    b->warps = aligned_zeros(b->warp_count * sizeof *b->warps);
    EACH_WARP (w, b) {
        w->code = p->code, w->block = b, w->index = w - b->warps;
        w->local =
            (struct buffer){window(LOCAL), local, zeroed(32, local), LOCALS};
        TELL(l->listeners.all, allocated, &w->local);
    }
    b->arrays = zeroed(p->array_count, sizeof *b->arrays);
    for (uint32_t i = 0; i < p->array_count; i++) {
        const struct variable *v = p->arrays[i].variable;
        size_t bytes = v ? v->bytes : l->shape.dynamic_shared;
        b->arrays[i] = (struct buffer){
            window(SHARED) + p->arrays[i].address,
            bytes,
            aligned_zeros(bytes + 128), // which a vector may read past the end
            SHARED_ARRAY,
            .name = v ? v->name : "(dynamic)",
            .block = b};
        TELL(l->listeners.all, allocated, &b->arrays[i]);
    }
}

static struct cluster *make_cluster(const struct launch *l)
{
    struct cluster *c = zeroed(1, sizeof *c);
    c->size = l->cluster_size, c->blocks = zeroed(c->size, sizeof *c->blocks);
    c->dynamic_shared = l->shape.dynamic_shared,
    c->local_bytes = local_bytes(l);
    EACH_BLOCK (b, c) {
        b->cluster = c, b->rank = b - c->blocks;
        make_block(b, l);
    }
    return c;
}

static void free_notes(void **notes)
{
    for (int i = 0; i < OBSERVERS; i++)
        free(notes[i]);
}

static void drop_buffer(struct buffer *b, const struct launch *l)
{
    TELL(l->listeners.all, released, b);
    free(b->data);
}

static void destroy_cluster(struct cluster *c, const struct launch *l)
{
    TELL(l->listeners.all, discarded, c);
    EACH_BLOCK (b, c) {
        EACH_WARP (w, b)
            drop_buffer(&w->local, l), free(w->registers), free_notes(w->notes);
        for (uint32_t i = 0; i < l->program->array_count; i++)
            drop_buffer(&b->arrays[i], l);
        free_notes(b->notes), free(b->warps), free(b->arrays);
    }
    free_notes(c->notes), free(c->blocks), free(c);
}

void drop_storage(struct storage *s, const struct launch *l)
{
    if (s->spare)
        destroy_cluster(s->spare, l);
    while (s->file_count)
        free(s->files[--s->file_count]);
    free(s);
}

static void start_block(struct block *b, struct launch *l, uint64_t nth)
{
    const struct program *p = l->program;
    b->launch = l, b->serial = l->first + nth, b->live_warps = b->warp_count;
    uint64_t n = b->number = block_number(l, nth);
    if (n < l->shape.grid[0]) // which spares two divisions
        b->index[0] = n, b->index[1] = b->index[2] = 0;
    else
        for (int d = 0; d < 3; n /= l->shape.grid[d++])
            b->index[d] = n % l->shape.grid[d];
    EACH_LANE (id, b->barriers_in_use)
        b->barriers[id] = (struct barrier){0};
    b->barriers_in_use = 0;
    for (uint32_t i = 0; i < p->array_count; i++)
        if (b->arrays[i].bytes)
            memset(b->arrays[i].data,
                   p->arrays[i].variable == &reserved_shared ? 0 : 0xff,
                   b->arrays[i].bytes);
    EACH_WARP (w, b) {
        w->launch = l, w->next = p->code, w->watchers = w->turns = 0;
        w->active = w->live = first_lanes(MIN(l->threads - 32 * w->index, 32));
        w->blocked = w->resting = w->meeting = w->at_cluster = 0;
    }
}

struct cluster *start_cluster(struct worker *me, uint64_t nth)
{
    struct launch *l = me->launch;
    struct cluster *c = me->storage->spare;
    me->storage->spare = NULL;
    if (c && (c->size != l->cluster_size || c->local_bytes != local_bytes(l) ||
              c->blocks->warp_count != (l->threads + 31) / 32 ||
              c->dynamic_shared != l->shape.dynamic_shared))
        destroy_cluster(c, l), c = NULL;
    c = c ? c : make_cluster(l);
    c->worker = me, c->live_blocks = c->size, c->watch = (struct watch){0};
    if (c->gate.phase)
        c->gate = (struct gate){0};
    EACH_BLOCK (b, c)
        start_block(b, l, nth * c->size + b->rank);
    ANNOUNCE(l, cluster_began, c);
    EACH_BLOCK (b, c)
        ANNOUNCE(l, block_began, b);
    return c;
}

void retire_cluster(struct cluster *c)
{
    struct launch *l = c->worker->launch;
    struct storage *s = c->worker->storage;
    ANNOUNCE(l, cluster_ended, c);
    EACH_BLOCK (b, c)
        if (b->mbarriers) {
            while (b->mbarrier_count)
                free(b->mbarriers[--b->mbarrier_count]);
            free(b->mbarriers), b->mbarriers = NULL;
        }
    if (s->spare || c->live_blocks)
        destroy_cluster(c, l);
    else
        s->spare = c;
}
