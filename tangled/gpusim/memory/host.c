// Tangled from the chapter sim-memory; edit that.
#include "gpusim/memory/host.h"
#include "gpusim/memory/request.h"
#include <sys/mman.h>

static struct watched {
    struct buffer *buffer;
    bool hidden;
} * watched;
static size_t watched_count;
static int system_calls; // that are using such memory now

void watch_pages(struct buffer *b)
{
    b->pages = zeroed(b->bytes / PAGE + 2, sizeof *b->pages);
    APPEND(watched, watched_count) = (struct watched){b, false};
}

static void protect(const struct buffer *b, size_t first, size_t end, bool hide)
{
    mprotect(b->data - b->base % PAGE + first * PAGE, (end - first) * PAGE,
             hide ? PROT_NONE : PROT_READ | PROT_WRITE);
}

static void hide_buffer(struct watched *each, bool hide)
{
    const struct buffer *b = each->buffer;
    size_t first = b->base % PAGE != 0;
    size_t end =
        (b->base % PAGE + b->bytes + (b->borrowed ? 0 : PAGE - 1)) / PAGE;
    if (each->hidden)
        protect(b, first, end, each->hidden = false);
    for (size_t page = first, start = first; hide && b->cells && page <= end;
         page++) {
        if (page < end && b->pages[page] &&
            unfinished(&host_view, b->pages[page]))
            continue;
        if (page > start)
            protect(b, start, page, each->hidden = true);
        start = page + 1;
    }
}

void hide_page(uint64_t address)
{
    const struct buffer *b = buffer_near(address);
    size_t page = b ? (address - b->base + b->base % PAGE) / PAGE : 0;
    if (b && b->pages && !system_calls &&
        unfinished(&host_view, b->pages[page]))
        protect(b, page, page + 1, true);
}

void hide_pages(bool hide)
{
    size_t kept = 0;
    hide &= !settings.off[STREAM_RACES] && !system_calls;
    for (size_t i = 0; i < watched_count; i++)
        if (!watched[i].buffer->gone) {
            hide_buffer(&watched[i], hide);
            watched[kept++] = watched[i];
        }
    watched_count = kept;
}

void begin_system_call(void)
{
    system_calls++;
    hide_pages(false);
}

void end_system_call(void)
{
    system_calls--;
    hide_pages(true);
}

static void require_order(const struct view *view, const struct trace *trace,
                          const char *who, const struct buffer *b,
                          uint64_t offset, unsigned bytes, bool stores)
{
    const struct cell *cell = &b->cells[(offset + b->base % 4) / 4];
    for (int slot = 0; slot < 3; slot++) {
        stamp s = cell->stamps[slot];
        const struct work *earlier =
            s & bytes && (stores || USE_OF(s) >= UPDATE)
                ? unfinished(view, SERIAL_OF(s))
                : NULL;
        if (earlier)
            stop(FAULTY,
                 "%s: race: %s %s byte %ju of %s without having waited for "
                 "%s%s%s by %s%s\n%s",
                 trace_name(trace), who, stores ? "writes" : "reads",
                 (uintmax_t)offset, name_of(b), verb(USE_OF(s)),
                 earlier->kernel ? " at " : "",
                 earlier->kernel ? site_name(cell->sites[slot]) : "",
                 work_name(earlier), history_of(b),
                 view == &host_view ? "call cudaDeviceSynchronize() or "
                                      "cudaStreamSynchronize() first"
                                    : "put both in one stream, or make this "
                                      "one wait with cudaStreamWaitEvent");
    }
}

void note_copy(const struct work *work, struct buffer *b, uint64_t offset,
               size_t bytes, enum use use, bool remember)
{
    bool check = work->horizon < work->first;
    if (!b->cells || (!check && !remember) || work->first > LAST_SERIAL)
        return;
    for (uint64_t at = offset, step; at < offset + bytes; at += step) {
        unsigned skew = (at + b->base) % 4;
        step = MIN(4 - skew, offset + bytes - at);
        unsigned which = ((1U << step) - 1) << skew;
        if (check)
            require_order(work->view, &work->trace, work->name, b, at, which,
                          use == STORE);
        if (remember)
            b->cells[(at + b->base % 4) / 4].stamps[use != STORE] =
                STAMP(work->first, 0, 0) | use << 4 | which;
        if (remember && b->pages)
            touch_page(b, at, work->first);
    }
}

void check_host_range(uint64_t address, size_t bytes, bool stores,
                      const char *who)
{
    struct buffer *b = buffer_near(address);
    if (!b || b->gone || !b->pages || !b->cells || address < b->base ||
        settings.off[STREAM_RACES])
        return;
    struct trace trace;
    take_trace(&trace);
    uint64_t end = MIN(address - b->base + bytes, b->bytes);
    for (uint64_t at = address - b->base, step; at < end; at += step) {
        unsigned skew = (at + b->base) % 4;
        step = MIN(4 - skew, end - at);
        require_order(&host_view, &trace, who, b, at,
                      ((1U << step) - 1) << skew, stores);
    }
}

bool admit_host(uint64_t address, bool stores, const struct trace *trace)
{
    struct buffer *b = buffer_near(address);
    if (!b || b->gone || !b->pages || !b->cells ||
        address - b->base >= ROUND_UP(b->bytes, PAGE))
        return false;
    uint64_t offset = address - b->base;
    if (offset < b->bytes) {
        stamp last = b->cells[(offset + b->base % 4) / 4].stamps[0];
        const struct work *writer = unfinished(&host_view, SERIAL_OF(last));
        if (writer && !stores &&
            (USE_OF(last) == VOLATILE_STORE || USE_OF(last) == STRONG_STORE))
            host_view.done[writer->stream] = writer->end;
        require_order(&host_view, trace, "the host", b, offset,
                      1U << address % 4, stores);
    }
    size_t page = (b->base % PAGE + offset) / PAGE;
    protect(b, page, page + 1, false);
    return true;
}
