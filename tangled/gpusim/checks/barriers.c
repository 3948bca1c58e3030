// Tangled from the chapter sim-checks; edit that.
#include "gpusim/checks/checks.h"

static const char advice[] =
    "every thread of the block must reach the same __syncthreads(): move it "
    "out "
    "of the condition, or give every thread the same number of turns";

static void differ(OBSERVER, AT_LANE, const struct barrier *barrier)
{
    if (in->variant)
        fault(w, in, lane,
              "it waits at this barrier, and %s at another (%s)\n%s",
              thread_name(w->launch, barrier->first_thread),
              site_name(barrier->first->site), advice);
}

struct last_stores {
    bool any;
    VECTOR uint32_t at[32]; // since the block last met; 0 for none
};

static void written(OBSERVER, AT_WARP, const struct request *r)
{
    struct last_stores *s = NOTE(w);
    if (r->buffer->kind != LOCALS && r->role != PLAIN && !r->background)
        fill_words(s->at, in - w->code, r->lanes), s->any = true;
}

static void passed_value(OBSERVER, AT_LANE, UNUSED size_t to, ptrdiff_t from,
                         UNUSED size_t bytes)
{
    struct last_stores *s = NOTE(w);
    if (from < 0) // the result of printf, say
        s->at[lane] = in - w->code, s->any = true;
}

static void forget_stores(OBSERVER, struct block *b)
{
    EACH_WARP (w, b) {
        struct last_stores *s = MADE_NOTE(w, sizeof *s);
        if (s->any)
            fill_words(s->at, 0, ALL_LANES), s->any = false;
    }
}

static bool leads_to(const struct program *p, const struct instruction *from,
                     const struct instruction *to, bool *seen)
{
    for (; from != to; from++) {
        if (seen[from - p->code] || from->rank > to->rank || !from->routine)
            return false;
        seen[from - p->code] = true;
        const struct instruction *target = &p->code[from->target];
        if (from->run == branch && target->rank > from->rank &&
            leads_to(p, target, to, seen))
            return true;
        if ((from->run == branch || from->run == leave) && !from->guarded)
            return false;
    }
    return true;
}

static void check_bypass(OBSERVER, struct warp *w,
                         const struct barrier *barrier, uint32_t *innocent)
{
    const struct program *p = w->launch->program;
    const uint32_t *last = ((struct last_stores *)NOTE(w))->at;
    EACH_LANE (l, ~w->live & WHERE(l, last[l] != 0)) {
        if (last[l] == *innocent)
            continue;
        bool *seen = zeroed(p->length + 1, sizeof *seen);
        if (leads_to(p, barrier->first, &p->code[last[l]], seen))
            fault(w, barrier->first, l,
                  "it went round this barrier, where %s waits, and went on to "
                  "%s\n%s",
                  thread_name(w->launch, barrier->first_thread),
                  site_name(p->code[last[l]].site), advice);
        free(seen);
        *innocent = last[l];
    }
}

static bool is_binding(OBSERVER, struct program *p,
                       const struct instruction *in)
{
    enum { UNKNOWN, BINDS, DOES_NOT };
    char *known = (char *)NOTE(p) + (in - p->code);
    if (*known == UNKNOWN)
        *known = binds_every_thread(p, in) ? BINDS : DOES_NOT;
    return *known == BINDS;
}

static void complete(OBSERVER, struct block *b, const struct barrier *barrier)
{
    const struct launch *l = b->launch;
    struct warp *gone = NULL;
    uint32_t innocent = 0;
    EACH_WARP (w, b)
        if (w->live != ALL_LANES && !barrier->expected &&
            w->live != first_lanes(MIN(l->threads - 32 * w->index, 32)))
            check_bypass(o, w, barrier, &innocent), gone = gone ? gone : w;
    if (gone && !l->settings->embedded && barrier->first->variant &&
        is_binding(o, l->program, barrier->first))
        fault(gone, barrier->first, FIRST_LANE(~gone->live),
              "it went round this barrier, where %s waits, and ended\n%s",
              thread_name(l, barrier->first_thread), advice);
}

static bool has_barriers(OBSERVER, const struct launch *l)
{
    return l->program->traits & HAS_BARRIERS &&
           MADE_NOTE(l->program, l->program->length);
}

void check_barriers(struct device *d)
{
    add_monitor(d, sizeof(struct monitor),
                (struct monitor){{.wants = has_barriers,
                                  .block_began = forget_stores,
                                  .written = written,
                                  .barriers_differ = differ,
                                  .barrier_complete = complete,
                                  .block_met = forget_stores,
                                  .passed_value = passed_value}});
}
