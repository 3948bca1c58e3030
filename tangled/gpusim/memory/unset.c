// Tangled from the chapter sim-memory; edit that.
#include "gpusim/memory/unset.h"
#include <pthread.h>

static struct origin {
    const struct program *program;
    site site;
    enum cause cause;
    _Atomic uint64_t launch;
    struct trace trace;
    char *thread;
    struct buffer buffer;
    uint64_t detail;
} origins[128];
static _Atomic int count = FIRST_ORIGIN / 2;

static int find_origin(const struct program *p, site s, enum cause cause)
{
    int i = FIRST_ORIGIN / 2, last = COUNT_OF(origins) - 1;
    while (i < count && i < last &&
           (origins[i].program != p || origins[i].site != s ||
            origins[i].cause != cause))
        i++;
    return i;
}

uint8_t new_origin(AT_LANE, enum cause cause, const struct buffer *b,
                   uint64_t detail)
{
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    const struct launch *l = w->block->launch;
    int i = find_origin(l->program, in->site, cause);
    if (i < count && origins[i].launch == l->work->first)
        return 2 * i + SPOILED;
    pthread_mutex_lock(&lock);
    struct origin *o = &origins[i = find_origin(l->program, in->site, cause)];
    char *thread = thread_name(l, 32 * w->index + lane),
         *block = block_name(l, w->block->number);
    free(o->thread);
    *o = (struct origin){l->program,
                         in->site,
                         cause,
                         l->work->first,
                         l->work->trace,
                         text("%s of %s", thread, block),
                         b ? *b : (struct buffer){0},
                         detail};
    free(thread), free(block);
    count += i == count;
    pthread_mutex_unlock(&lock);
    return 2 * i + SPOILED;
}

uint8_t spoil(AT_LANE, uint8_t origin)
{
    return origin >= FIRST_ORIGIN
               ? origin | SPOILED
               : new_origin(w, in, lane, UNASSIGNED, NULL, 0);
}

void blame(uint8_t origin, const char *effect)
{
    const struct origin *o = &origins[origin / 2];
    char *start = text("%s: kernel %s: %s",
                       o->site ? site_name(o->site) : trace_name(&o->trace),
                       o->program->name, o->thread);
    if (o->cause == ABSENT_LANE)
        stop(FAULTY,
             "%s: it shuffles from lane %d, which is absent\nthe value %s\n"
             "let every lane of the warp take part, with a neutral value if it "
             "has no "
             "work, or leave out what comes from the absent lanes",
             start, (int)o->detail, effect);
    if (o->cause == UNASSIGNED)
        stop(FAULTY,
             "%s: it uses an uninitialised variable\nthe value %s\n"
             "give the variable a value where it is declared",
             start, effect);
    stop(FAULTY,
         "%s: it loads an uninitialised value, at offset %ju of %s%s\nthe "
         "value %s\n%s",
         start, (uintmax_t)o->detail, name_of(&o->buffer),
         history_of(&o->buffer), effect,
         o->buffer.kind == SHARED_ARRAY
             ? "shared memory does not start as zero: set it, then call "
               "__syncthreads()"
         : o->buffer.kind == LOCALS ? "set every element before it is read"
                                    : "new memory is not zero: fill it with "
                                      "cudaMemset or cudaMemcpy first");
}

void blame_operand(struct warp *w, const struct instruction *in,
                   const struct operand *o, lanes mask, const char *use)
{
    struct unset u = w->unset[o->id];
    unsigned lane = FIRST_LANE(u.lanes & mask);
    if (!in->toolkit || !in->guarded || o != &in->guard)
        blame(spoil(w, in, lane, u.origin),
              text("%s at %s", use, line_of(w, in, lane)));
}

static lanes lanes_equal(const struct warp *w, const struct operand *o,
                         bool ones)
{
    lanes found = 0;
    for (unsigned l = 0; l < 32; l++)
        found |= (lanes)(get(w, o, l) == 0) << l;
    if (!ones)
        return found & ~w->unset[o->id].lanes;
    return o->bytes ? 0 : ~found & ~w->unset[o->id].lanes;
}

void spread_unset(struct warp *w, const struct instruction *in, lanes mask)
{
    lanes any = 0, all = mask;
    uint8_t origin = 0;
    for (int i = 1; i < in->count; i++)
        for (const struct operand *o = in->op[i].list;
             o < in->op[i].list + in->op[i].count; o++) {
            lanes unset = w->unset[o->id].lanes & mask;
            if (in->flow == SELECTS && i < 3)
                unset &= truth(w, &in->op[3]) ^ (i == 1 ? 0 : ALL_LANES);
            origin = unset ? MAX(origin, w->unset[o->id].origin) : origin;
            any |= unset;
            all &= o->constant && in->flow == PACKS ? ALL_LANES : unset;
        }
    if (any && (in->flow == ANDS || in->flow == ORS))
        any &= ~lanes_equal(w, &in->op[1], in->flow == ORS) &
               ~lanes_equal(w, &in->op[2], in->flow == ORS);
    if (in->flow == ANDS && in->op->bytes && !all) // some bits may be gone
        origin &= ~SPOILED;
    if (in->flow == PACKS ||
        (in->flow == ORS && in->op->bytes && !is_spoiled(origin)))
        any &= all;
    if (any && in->flow == COMPUTES)
        origin = spoil(w, in, FIRST_LANE(any), origin);
    for (int i = 0; i < in->op->count; i++)
        mark_unset(w, &in->op->list[i], mask, any, origin);
}
