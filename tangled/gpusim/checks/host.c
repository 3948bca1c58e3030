// Tangled from the chapter sim-checks; edit that.
#include "gpusim/checks/host.h"
#include "gpusim/checks/streams.h"
#include "gpusim/device/memory.h"
#include <sys/mman.h>

struct host {
    struct monitor monitor;
    struct observer *streams;
    struct buffer **watched;
    size_t watched_count;
    int system_calls; // that are using such memory now
};

struct pages {
    bool hidden;
    uint64_t newest, last[]; // serials: for the buffer, and for each page
};

static void touch(OBSERVER, const struct buffer *b, uint64_t offset,
                  size_t bytes, uint64_t serial)
{
    struct pages *p = NOTE(b);
    offset += b->base % PAGE;
    for (uint64_t page = offset / PAGE; page * PAGE < offset + bytes; page++)
        if (p->last[page] != serial)
            p->last[page] = p->newest = serial;
}

static void accessed(OBSERVER, AT_WARP, const struct request *r)
{
    if (NOTE(r->buffer))
        EACH_RUN (run, r)
            touch(o, r->buffer, offset_of(r, run.first),
                  (size_t)(run.repeats ? 1 : run.count) * r->bytes,
                  w->launch->first);
}

static void starting(OBSERVER, struct work *w)
{
    const struct transfer *t = &w->command.transfer;
    const struct end *ends[] = {&t->to, &t->from};
    for (int i = 0; i < 2 && w->command.action == TRANSFER; i++)
        for (size_t row = 0; ends[i]->buffer && NOTE(ends[i]->buffer) &&
                             row < t->height * t->depth;
             row++)
            touch(o, ends[i]->buffer,
                  row_at(t, ends[i], row) - ends[i]->buffer->base, t->width,
                  w->first);
    if (w->command.action == CALL_HOST)
        hide_pages(o, true);
}

static void finished(OBSERVER, struct work *w)
{
    if (w->command.action == CALL_HOST)
        hide_pages(o, false);
}

static void protect(const struct buffer *b, size_t first, size_t end, bool hide)
{
    mprotect(b->data - b->base % PAGE + first * PAGE, (end - first) * PAGE,
             hide ? PROT_NONE : PROT_READ | PROT_WRITE);
}

static bool may_hide(OBSERVER)
{
    const struct work *first = device_of(o)->queue;
    return !((struct host *)o)->system_calls && !(first && first->launch);
}

static bool is_busy(const struct device *d, uint64_t serial)
{
    return serial && unfinished(d, &d->host, serial);
}

static void hide_buffer(OBSERVER, const struct buffer *b, bool hide)
{
    const struct device *d = device_of(o);
    struct pages *p = NOTE(b);
    size_t first = b->base % PAGE != 0;
    size_t end =
        (b->base % PAGE + b->bytes + (b->borrowed ? 0 : PAGE - 1)) / PAGE;
    if (p->hidden)
        protect(b, first, end, p->hidden = false);
    hide &= d->pending_count && p->newest >= d->pending[0]->first;
    for (size_t page = first, start = first; hide && page <= end; page++) {
        if (page < end && is_busy(d, p->last[page]))
            continue;
        if (page > start)
            protect(b, start, page, p->hidden = true);
        start = page + 1;
    }
}

void hide_pages(OBSERVER, bool hide)
{
    const struct host *h = (struct host *)o;
    for (size_t i = 0; i < h->watched_count; i++)
        hide_buffer(o, h->watched[i], hide && may_hide(o));
}

void hide_page(OBSERVER, uint64_t address)
{
    const struct buffer *b = buffer_near(device_of(o), address);
    size_t page = b ? (address - b->base + b->base % PAGE) / PAGE : 0;
    struct pages *p = b ? NOTE(b) : NULL;
    if (p && may_hide(o) && is_busy(device_of(o), p->last[page]))
        protect(b, page, page + 1, p->hidden = true);
}

void begin_system_call(OBSERVER)
{
    ((struct host *)o)->system_calls++;
    hide_pages(o, false);
}

void end_system_call(OBSERVER)
{
    ((struct host *)o)->system_calls--;
    hide_pages(o, true);
}

bool admit_host(OBSERVER, uint64_t address, bool stores,
                const struct trace *trace)
{
    struct device *d = device_of(o);
    const struct buffer *b = buffer_near(d, address);
    if (!b || !NOTE(b) || address - b->base >= ROUND_UP(b->bytes, PAGE))
        return false;
    uint64_t offset = address - b->base,
             page = (b->base % PAGE + offset) / PAGE;
    if (offset < b->bytes)
        require_order(((struct host *)o)->streams,
                      (struct user){&d->host, trace, "the host", stores}, b,
                      offset, 1);
    protect(b, page, page + 1, false);
    return true;
}

void check_host_range(OBSERVER, uint64_t address, size_t bytes, bool stores,
                      const char *who)
{
    struct device *d = device_of(o);
    const struct buffer *b = buffer_near(d, address);
    if (!b || !NOTE(b) || address - b->base >= b->bytes)
        return;
    struct trace trace;
    take_trace(&trace);
    require_order(((struct host *)o)->streams,
                  (struct user){&d->host, &trace, who, stores}, b,
                  address - b->base, MIN(bytes, b->base + b->bytes - address));
}

static void allocated(OBSERVER, struct buffer *b)
{
    struct host *h = (struct host *)o;
    if (host_can_reach(b) && !IS_OFF(STREAM_RACES)) {
        NOTE(b) = zeroed(1, sizeof(struct pages) +
                                (b->bytes / PAGE + 2) * sizeof(uint64_t));
        APPEND(h->watched, h->watched_count) = b;
    }
}

static void released(OBSERVER, struct buffer *b)
{
    struct host *h = (struct host *)o;
    for (size_t i = 0; NOTE(b) && i < h->watched_count; i++)
        if (h->watched[i] == b)
            h->watched[i] = h->watched[--h->watched_count], free(NOTE(b)),
            NOTE(b) = NULL;
}

static bool any_watched(OBSERVER, UNUSED const struct launch *l)
{
    return ((struct host *)o)->watched_count;
}

struct observer *check_host(struct device *d, struct observer *streams)
{
    struct host *h = add_monitor(d, sizeof *h,
                                 (struct monitor){{.wants = any_watched,
                                                   allocated,
                                                   released,
                                                   .read = accessed,
                                                   .written = accessed},
                                                  .starting = starting,
                                                  .finished = finished});
    h->streams = streams;
    return &h->monitor.observer;
}
