// Tangled from the chapter sim-device; edit that.
#include "gpusim/device/device.h"
#include "gpusim/device/kernel.h"

static void widen_view(struct view *v, int count)
{
    while (v->count < count)
        APPEND(v->done, v->count) = 0;
}

void merge_views(struct view *into, const struct view *other)
{
    widen_view(into, other->count);
    for (int s = 0; s < other->count; s++)
        into->done[s] = MAX(into->done[s], other->done[s]);
    into->launches = MAX(into->launches, other->launches);
    into->bytes = MAX(into->bytes, other->bytes);
}

void clear_view(struct view *v)
{
    free(v->done);
    *v = (struct view){0};
}

static uint64_t done_in(const struct view *v, int stream)
{
    return stream < v->count ? v->done[stream] : 0;
}

bool host_knows(const struct device *d, const struct view *v)
{
    for (int s = 0; s < v->count; s++)
        if (v->done[s] > done_in(&d->host, s))
            return false;
    return true;
}

struct stream *new_stream(struct device *d, int gpu, bool blocking)
{
    size_t i = 0;
    while (i < d->stream_count &&
           !(d->streams[i]->destroyed && host_knows(d, &d->streams[i]->view)))
        i++;
    struct stream *s = zeroed(1, sizeof *s);
    *s = (struct stream){(int)i, gpu, .blocking = blocking};
    if (i == d->stream_count)
        return APPEND(d->streams, d->stream_count) = s;
    clear_view(&d->streams[i]->view);
    return d->streams[i] = s;
}

void join_default_stream(struct device *d, struct stream *s)
{
    for (size_t i = 0; s->is_default && i < d->stream_count; i++)
        if (d->streams[i]->blocking && d->streams[i]->gpu == s->gpu)
            merge_views(&s->view, &d->streams[i]->view);
    if (s->blocking)
        merge_views(&s->view, &d->gpus[s->gpu].default_stream->view);
}

struct command copy_command(const struct command *c)
{
    struct command copy = *c;
    if (c->bytes)
        copy.bytes = copy_of(c->bytes, c->byte_count);
    return copy;
}

struct work *new_work(struct device *d, const struct command *c)
{
    struct work *w = zeroed(1, sizeof *w);
    w->device = d, w->command = copy_command(c);
    w->horizon = w->ticket = w->first = d->next_serial;
    w->end = d->next_serial += c->action == RUN_KERNEL ? blocks_to_run(w) : 1;
    return APPEND(d->pending, d->pending_count) = w;
}

static void find_horizon(const struct device *d, struct work *w)
{
    for (size_t i = 0; i < d->stream_count; i++) {
        const struct stream *s = d->streams[i];
        uint64_t done = done_in(&w->view, s->number);
        if (s->newest && done <= s->newest)
            w->horizon = MIN(w->horizon, MAX(done, s->oldest));
    }
}

static void extend_stream(struct stream *s, struct work *w)
{
    const struct command *c = &w->command;
    const struct transfer *t = &c->transfer;
    if (done_in(&w->device->host, s->number) > s->newest || !s->newest)
        s->oldest = w->ticket;
    widen_view(&s->view, s->number + 1);
    s->view.done[s->number] = (s->newest = w->ticket) + 1;
    s->view.launches += c->action == RUN_KERNEL;
    if (c->action == TRANSFER && !t->pattern_bytes)
        s->view.bytes += t->width * t->height * t->depth;
    w->overlapped = c->early ? s->last_kernel : 0;
    s->last_kernel = c->action == RUN_KERNEL ? w->ticket : 0;
}

struct work *submit(struct device *d, struct stream *s, const struct command *c)
{
    join_default_stream(d, s);
    merge_views(&s->view, &d->host);
    if (c->action == AWAIT_EVENT) {
        merge_views(&s->view, &c->event->view);
        return NULL;
    }
    struct work *w = new_work(d, c), **end = &d->queue;
    w->stream = s->number, w->gpu = s->gpu;
    merge_views(&w->view, &s->view);
    find_horizon(d, w);
    extend_stream(s, w);
    if (c->action == RECORD_EVENT) {
        clear_view(&c->event->view), merge_views(&c->event->view, &s->view);
        c->event->recorded = true, c->event->asked = false;
        c->event->capture = NULL, c->event->when = 0;
    }
    while (*end)
        end = &(*end)->next;
    return *end = w;
}

void learn_view(struct device *d, const struct view *v)
{
    size_t kept = 0;
    merge_views(&d->host, v);
    for (size_t i = 0; i < d->pending_count; i++) {
        struct work *w = d->pending[i];
        if (w->has_run && is_known(&d->host, w))
            clear_view(&w->view), free(w->command.bytes), free(w);
        else
            d->pending[kept++] = w;
    }
    d->pending_count = kept;
}

size_t pending_from(const struct device *d, uint64_t serial)
{
    size_t low = 0, high = d->pending_count;
    while (low < high)
        if (serial < d->pending[(low + high) / 2]->end)
            high = (low + high) / 2;
        else
            low = (low + high) / 2 + 1;
    return low;
}

struct work *unfinished(const struct device *d, const struct view *v,
                        uint64_t serial)
{
    size_t i = pending_from(d, serial);
    struct work *w = i < d->pending_count ? d->pending[i] : NULL;
    return w && w->first <= serial && !is_known(v, w) ? w : NULL;
}

char *work_name(const struct work *w)
{
    return text("%s%s, started at %s",
                w->command.action == RUN_KERNEL ? "kernel " : "",
                w->command.name, trace_name(&w->command.trace));
}
