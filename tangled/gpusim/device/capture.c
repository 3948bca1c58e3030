// Tangled from the chapter sim-device; edit that.
#include "gpusim/device/graph.h"

void capture_command(struct stream *s, const struct command *c)
{
    struct event *e = c->event;
    if (c->action == RECORD_EVENT) {
        e->capture = s->capture, e->frontier_count = 0;
        for (size_t i = 0; i < s->frontier_count; i++)
            APPEND(e->frontier, e->frontier_count) = s->frontier[i];
    } else if (c->action == AWAIT_EVENT) {
        s->capture = e->capture;
        for (size_t i = 0; i < e->frontier_count; i++)
            APPEND(s->frontier, s->frontier_count) = e->frontier[i];
    } else {
        struct node *n =
            add_node(s->capture->graph, c, s->frontier, s->frontier_count);
        s->frontier_count = 0, APPEND(s->frontier, s->frontier_count) = n;
    }
}

bool end_capture(struct device *d, struct capture *c)
{
    const struct graph *g = c->graph;
    bool *joined = zeroed(g->count, sizeof *joined), all = true;
    for (size_t i = 0; i < c->origin->frontier_count; i++)
        joined[c->origin->frontier[i]->number] = true;
    for (size_t i = g->count; i-- > 0;)
        for (size_t e = 0; joined[i] && e < g->nodes[i]->before_count; e++)
            joined[g->nodes[i]->before[e]->number] = true;
    for (size_t i = 0; i < d->stream_count; i++) {
        struct stream *s = d->streams[i];
        if (s->capture != c)
            continue;
        while (s->frontier_count)
            all &= joined[s->frontier[--s->frontier_count]->number];
        s->capture = NULL;
    }
    free(joined), c->graph = NULL;
    return all;
}
