// Tangled from the chapter sim-memory; edit that.
#include "gpusim/memory/buffer.h"
#include "gpusim/memory/order.h"

struct view host_view;
static struct work **pending;
static size_t pending_count;
static uint64_t next_serial = 1, oldest[MOST_STREAMS], newest[MOST_STREAMS];
static int streams_seen = 1;

void merge_views(struct view *into, const struct view *other)
{
    for (int s = 0; s < streams_seen; s++)
        into->done[s] = MAX(into->done[s], other->done[s]);
    into->launches = MAX(into->launches, other->launches);
    into->bytes = MAX(into->bytes, other->bytes);
}

const struct work *unfinished(const struct view *view, uint64_t serial)
{
    size_t low = 0, high = pending_count;
    while (low < high) {
        const struct work *w = pending[(low + high) / 2];
        if (serial < w->first)
            high = (low + high) / 2;
        else if (serial >= w->end)
            low = (low + high) / 2 + 1;
        else
            return serial < view->done[w->stream] ? NULL : w;
    }
    return NULL;
}

bool all_finished(int stream)
{
    return newest[stream] <= host_view.done[stream];
}

char *work_name(const struct work *w)
{
    return text("%s%s, started at %s", w->kernel ? "kernel " : "", w->name,
                trace_name(&w->trace));
}

struct work *begin_work(struct view *view, int stream, uint64_t serials,
                        const char *name)
{
    struct work *w = zeroed(1, sizeof *w);
    *w = (struct work){next_serial, next_serial + serials, next_serial, stream,
                       view,        .name = name};
    take_trace(&w->trace);
    static uint8_t mark;
    if (++mark == 0)
        unmark_all(), mark++;
    w->mark = mark;
    streams_seen = MAX(streams_seen, stream + 1);
    merge_views(view, &host_view);
    for (int s = 0; s < streams_seen && !settings.off[STREAM_RACES]; s++)
        if (view->done[s] < newest[s])
            w->horizon = MIN(w->horizon, MAX(view->done[s], oldest[s]));
    oldest[stream] = all_finished(stream) ? w->first : oldest[stream];
    next_serial = w->end;
    newest[stream] = view->done[stream] = MIN(w->end, UINT32_MAX);
    return APPEND(pending, pending_count) = w;
}

void forget_finished_work(void)
{
    size_t kept = 0;
    for (size_t i = 0; i < pending_count; i++)
        if (MIN(pending[i]->end, UINT32_MAX) <=
            host_view.done[pending[i]->stream])
            free(pending[i]);
        else
            pending[kept++] = pending[i];
    pending_count = kept;
}
