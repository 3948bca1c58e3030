// Tangled from the chapter sim-checks; edit that.
#include "gpusim/checks/unset/unset.h"

static int find_origin(const struct unset *u, const struct program *p, site s,
                       enum cause cause)
{
    int i = FIRST_ORIGIN / 2, last = COUNT_OF(u->origins) - 1;
    while (i < u->origin_count && i < last &&
           (u->origins[i].program != p || u->origins[i].site != s ||
            u->origins[i].cause != cause))
        i++;
    return i;
}

uint8_t new_origin(OBSERVER, AT_LANE, enum cause cause, const struct buffer *b,
                   uint64_t detail)
{
    struct unset *u = (struct unset *)o;
    const struct launch *l = w->launch;
    int i = find_origin(u, l->program, in->site, cause);
    if (i < u->origin_count && u->origins[i].launch == l->first)
        return 2 * i + SPOILED;
    pthread_mutex_lock(&u->lock);
    struct origin *x =
        &u->origins[i = find_origin(u, l->program, in->site, cause)];
    char *thread = thread_name(l, 32 * w->index + lane),
         *block = block_name(l, w->block->number);
    if (x->launch != l->first)
        *x = (struct origin){l->program,
                             in->site,
                             cause,
                             l->first,
                             *l->trace,
                             text("%s of %s", thread, block),
                             b ? *b : (struct buffer){0},
                             detail};
    free(thread), free(block);
    u->origin_count += i == u->origin_count;
    pthread_mutex_unlock(&u->lock);
    return 2 * i + SPOILED;
}

uint8_t spoil(OBSERVER, AT_LANE, uint8_t origin)
{
    return origin >= FIRST_ORIGIN
               ? origin | SPOILED
               : new_origin(o, w, in, lane, UNASSIGNED, NULL, 0);
}

void blame(OBSERVER, uint8_t origin, const char *effect)
{
    const struct origin *x = &((struct unset *)o)->origins[origin / 2];
    const struct buffer *b = &x->buffer;
    char *start = text("%s: kernel %s: %s",
                       x->site ? site_name(x->site) : trace_name(&x->trace),
                       x->program->name, x->thread);
    if (x->cause == ABSENT_LANE)
        stop(FAULTY,
             "%s: it shuffles from lane %d, which is absent\nthe value %s\nlet "
             "every lane "
             "of the warp take part, with a neutral value if it has no work, "
             "or leave out "
             "what comes from the absent lanes",
             start, (int)x->detail, effect);
    if (x->cause == UNASSIGNED)
        stop(FAULTY,
             "%s: it uses an uninitialised variable\nthe value %s\ngive the "
             "variable a "
             "value where it is declared",
             start, effect);
    stop(FAULTY,
         "%s: it loads an uninitialised value, at offset %ju of %s%s\nthe "
         "value %s\n%s",
         start, (uintmax_t)x->detail, name_of(b), history_of(b), effect,
         b->kind == SHARED_ARRAY ? "shared memory does not start as zero: set "
                                   "it, then call __syncthreads()"
         : b->kind == LOCALS     ? "set every element before it is read"
         : host_can_reach(b)
             ? "new memory need not be zero, though it often is: fill it first"
             : "new memory is not zero: fill it with cudaMemset or cudaMemcpy "
               "first");
}
