// Tangled from the chapter sim-device; edit that.
#include "gpusim/device/memory.h"

void require_storage(const struct command *c)
{
    const struct buffer *ends[] = {c->transfer.to.buffer,
                                   c->transfer.from.buffer};
    for (int i = 0; i < 2; i++)
        if (ends[i] && ends[i]->gone)
            stop(FAULTY,
                 "%s: the %s of %s is %s that has been freed%s\nfree a buffer "
                 "only after its last use, in a graph too",
                 trace_name(&c->trace), i ? "source" : "destination", c->name,
                 name_of(ends[i]), history_of(ends[i]));
}

static char *row_of(const struct transfer *t, const struct end *e, size_t row)
{
    uint64_t address = row_at(t, e, row);
    return e->buffer ? e->buffer->data + (address - e->buffer->base)
                     : as_pointer(address);
}

// Benchmarks empty the cache with the same fill before every launch. A fill
// with ones is always news, since memory that was never set holds them.
static bool is_filled(const char *row, const struct transfer *t)
{
    size_t each = t->pattern_bytes;
    return (uint8_t)t->pattern != 0xff && memcmp(row, &t->pattern, each) == 0 &&
           memcmp(row, row + each, t->width - each) == 0;
}

// If nothing has changed since that fill, we need not even look.
static struct fill fill_of(const struct device *d, const struct transfer *t)
{
    const struct buffer *b = t->to.buffer;
    bool seen = b && !host_can_reach(b) && !b->borrowed && !d->changes_unseen;
    return seen && t->pattern_bytes && (uint8_t)t->pattern != 0xff &&
                   t->height * t->depth == 1
               ? (struct fill){d->version, row_at(t, &t->to, 0), t->width,
                               t->pattern, t->pattern_bytes}
               : (struct fill){0};
}

void move_bytes(struct device *d, const struct command *c)
{
    const struct transfer *t = &c->transfer;
    struct fill fill = fill_of(d, t);
    if (fill.bytes && memcmp(&fill, &d->last_fill, sizeof fill) == 0)
        return;
    bool changed = false;
    for (size_t row = 0; row < t->height * t->depth; row++) {
        char *to = row_of(t, &t->to, row);
        if (t->pattern_bytes && is_filled(to, t))
            continue;
        changed = true;
        if (t->pattern_bytes == 1)
            memset(to, (int)t->pattern, t->width);
        else if (t->pattern_bytes)
            for (size_t at = 0; at < t->width; at += t->pattern_bytes)
                memcpy(to + at, &t->pattern, t->pattern_bytes);
        else
            memmove(to,
                    c->bytes ? c->bytes + row * t->width
                             : row_of(t, &t->from, row),
                    t->width);
    }
    d->version += changed && t->to.buffer && !host_can_reach(t->to.buffer);
    if (fill.bytes >= d->last_fill.bytes || d->last_fill.version != d->version)
        d->last_fill = fill_of(d, t);
}
