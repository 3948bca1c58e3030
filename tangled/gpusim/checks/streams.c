// Tangled from the chapter sim-checks; edit that.
#include "gpusim/checks/streams.h"
#include "gpusim/checks/races/races.h"

struct streams {
    struct monitor monitor;
    struct observer *races;
};

struct ranges {
    struct range {
        uint64_t serial, start, width, pitch, rows;
        int stream;
        enum use use;
    } * list;
    size_t count;
};

// The first of these bytes that the range has, or UINT64_MAX.
static uint64_t first_common(const struct range *x, uint64_t offset,
                             size_t bytes)
{
    uint64_t at = MAX(offset, x->start), row = (at - x->start) / x->pitch;
    if ((at - x->start) % x->pitch >= x->width)
        at = x->start + ++row * x->pitch;
    return row < x->rows && at < offset + bytes ? at : UINT64_MAX;
}

static bool is_open(const struct range *x, const struct view *view, bool stores)
{
    return (stores || x->use == STORE) &&
           (x->stream >= view->count || x->serial >= view->done[x->stream]);
}

static struct clash clash_with_range(OBSERVER, const struct view *view,
                                     const struct buffer *b, uint64_t offset,
                                     size_t bytes, bool stores)
{
    const struct ranges *all = NOTE(b);
    for (size_t i = 0; all && i < all->count; i++) {
        const struct range *x = &all->list[i];
        uint64_t at = is_open(x, view, stores) ? first_common(x, offset, bytes)
                                               : UINT64_MAX;
        const struct work *w =
            at < UINT64_MAX ? unfinished(device_of(o), view, x->serial) : NULL;
        if (w)
            return (struct clash){w, at, x->use};
    }
    return (struct clash){0};
}

static const char *cure(const struct work *other)
{
    const struct command *c = &other->command;
    if (c->action == ALLOCATE)
        return "the memory exists only once that stream has got there: use it "
               "in the "
               "same stream, or make this one wait with cudaStreamWaitEvent";
    if (c->action == TRANSFER && !strstr(c->name, "Async"))
        return "that call may return before its data have landed, and this "
               "stream does "
               "not wait for the one that it used: call cudaStreamSynchronize "
               "on that "
               "one, or put both in one stream";
    return "put both in one stream, or make this one wait with "
           "cudaStreamWaitEvent; in a "
           "graph, add an edge";
}

static char *party(struct clash c)
{
    bool kernel = c.work->command.action == RUN_KERNEL;
    return text("%s%s%s by %s",
                c.work->command.action == ALLOCATE ? "its allocation"
                                                   : verb(c.use),
                kernel ? " at " : "", kernel ? site_name(c.site) : "",
                work_name(c.work));
}

void require_order(OBSERVER, struct user u, const struct buffer *b,
                   uint64_t offset, size_t bytes)
{
    struct device *d = device_of(o);
    bool host = u.view == &d->host;
    struct clash c = find_clash(((struct streams *)o)->races, u.view, b, offset,
                                bytes, u.stores);
    if (c.work && host && c.system_wide && c.use > STORE && !u.stores) {
        while (d->host.count <= c.work->stream)
            APPEND(d->host.done, d->host.count) = 0;
        merge_views(&d->host, &c.work->view),
            d->host.done[c.work->stream] = c.work->ticket + 1;
    }
    if (!c.work || c.work->has_paused || (host && c.system_wide))
        c = clash_with_range(o, u.view, b, offset, bytes, u.stores);
    if (c.work)
        stop(
            FAULTY,
            "%s: race: %s %s byte %ju of %s without having waited for %s%s\n%s",
            trace_name(u.trace), u.name, u.stores ? "writes" : "reads",
            (uintmax_t)c.offset, name_of(b), party(c), history_of(b),
            !host ? cure(c.work)
            : c.use == UPDATE
                ? "call cudaDeviceSynchronize() or cudaStreamSynchronize() "
                  "first; "
                  "an atomic that the host shares needs the system's scope"
                : "call cudaDeviceSynchronize() or cudaStreamSynchronize() "
                  "first; a "
                  "query is a wait only once it has returned cudaSuccess");
}

static void remember(OBSERVER, struct buffer *b, struct range x)
{
    struct ranges *all = MADE_NOTE(b, sizeof *all);
    size_t kept = 0;
    if (!(all->count & (all->count - 1))) {
        for (size_t i = 0; i < all->count; i++)
            if (is_open(&all->list[i], &device_of(o)->host, true))
                all->list[kept++] = all->list[i];
        all->count = kept;
    }
    APPEND(all->list, all->count) = x;
}

static void note_end(OBSERVER, const struct work *w, const struct transfer *t,
                     const struct end *e, enum use use)
{
    struct user u = {&w->view, &w->command.trace, w->command.name,
                     use == STORE};
    for (size_t row = 0; e->buffer && row < t->height * t->depth; row++) {
        uint64_t start = row_at(t, e, row) - e->buffer->base;
        if (w->horizon < w->first)
            require_order(o, u, e->buffer, start, t->width);
    }
    for (size_t z = 0; e->buffer && z < t->depth; z++)
        remember(o, e->buffer,
                 (struct range){w->first,
                                row_at(t, e, z * t->height) - e->buffer->base,
                                t->width, MAX(e->pitch, t->width), t->height,
                                w->stream, use});
}

static void starting(OBSERVER, struct work *w)
{
    const struct command *c = &w->command;
    struct buffer *b = c->buffer;
    if (IS_OFF(STREAM_RACES))
        return;
    if (c->action == TRANSFER)
        note_end(o, w, &c->transfer, &c->transfer.from, LOAD);
    if (c->action == TRANSFER)
        note_end(o, w, &c->transfer, &c->transfer.to, STORE);
    if ((c->action == ALLOCATE || c->action == RELEASE) && !b->gone)
        note_end(o, w, &(struct transfer){.width = b->bytes, 1, 1},
                 &(struct end){b->base, .buffer = b}, STORE);
}

static bool has_company(OBSERVER, const struct launch *l)
{
    return work_of(l)->horizon < l->first && !IS_OFF(STREAM_RACES);
}

static void accessed(OBSERVER, AT_WARP, const struct request *r)
{
    const struct buffer *b = r->buffer;
    const struct work *mine = work_of(w->launch);
    if (!NOTE(b) || mine->has_paused)
        return;
    uint32_t low = UINT32_MAX, high = 0;
    EACH_LANE (l, r->lanes)
        low = MIN(low, r->offset[l]), high = MAX(high, r->offset[l]);
    bool stores = r->use >= UPDATE;
    if (!clash_with_range(o, &mine->view, b, r->origin + low,
                          high - low + r->bytes, stores)
             .work)
        return;
    EACH_LANE (l, r->lanes) {
        struct clash c = clash_with_range(o, &mine->view, b, offset_of(r, l),
                                          r->bytes, stores);
        if (c.work)
            fault(w, in, l,
                  "race: %s of byte %ju of %s, and %s in another "
                  "stream%s\nthis kernel was "
                  "launched at %s\n%s",
                  verb(r->use), (uintmax_t)c.offset, name_of(b), party(c),
                  history_of(b), trace_name(&mine->command.trace),
                  cure(c.work));
    }
}

static void released(OBSERVER, struct buffer *b)
{
    if (NOTE(b))
        free(((struct ranges *)NOTE(b))->list), free(NOTE(b)), NOTE(b) = NULL;
}

struct observer *check_streams(struct device *d, struct observer *races)
{
    struct streams *s = add_monitor(d, sizeof *s,
                                    (struct monitor){{.wants = has_company,
                                                      .released = released,
                                                      .read = accessed,
                                                      .written = accessed},
                                                     .starting = starting});
    s->races = races;
    return &s->monitor.observer;
}
