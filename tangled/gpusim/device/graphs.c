// Tangled from the chapter sim-device; edit that.
#include "gpusim/device/graph.h"
#include "gpusim/device/kernel.h"

static void drop_command(struct command *c)
{
    free(c->bytes);
    if (c->graph)
        free_graph(c->graph);
}

void set_command(struct node *n, const struct command *c)
{
    struct command old = n->command;
    n->command = copy_command(c);
    n->command.graph = c->graph ? copy_graph(c->graph) : NULL;
    drop_command(&old);
}

void add_edge(struct node *from, struct node *to)
{
    for (size_t i = 0; i < to->before_count; i++)
        if (to->before[i] == from)
            return;
    APPEND(to->before, to->before_count) = from;
}

struct node *add_node(struct graph *g, const struct command *c,
                      struct node *const *before, size_t count)
{
    struct node *n = zeroed(1, sizeof *n);
    n->graph = g, n->number = g->count;
    set_command(n, c);
    for (size_t i = 0; i < count; i++)
        add_edge(before[i], n);
    return APPEND(g->nodes, g->count) = n;
}

struct graph *copy_graph(const struct graph *g)
{
    struct graph *copy = zeroed(1, sizeof *copy);
    for (size_t i = 0; i < g->count; i++)
        add_node(copy, &g->nodes[i]->command, NULL, 0)->original = g->nodes[i];
    for (size_t i = 0; i < g->count; i++)
        for (size_t e = 0; e < g->nodes[i]->before_count; e++)
            add_edge(copy->nodes[g->nodes[i]->before[e]->number],
                     copy->nodes[i]);
    return copy;
}

struct node *copy_in(const struct graph *g, const struct node *original)
{
    for (size_t i = 0; g && i < g->count; i++)
        if (g->nodes[i]->original == original)
            return g->nodes[i];
    return NULL;
}

void free_graph(struct graph *g)
{
    for (size_t i = 0; i < g->count; i++)
        drop_command(&g->nodes[i]->command), free(g->nodes[i]->before),
            free(g->nodes[i]->arguments), free(g->nodes[i]);
    for (size_t i = 0; i < g->stream_count; i++)
        g->streams[i]->destroyed = true;
    clear_view(&g->last_run), free(g->nodes), free(g->streams), free(g);
}

// Returns how many nodes it could place: all, unless there is a cycle.
static size_t sort_nodes(const struct graph *g, struct node **sorted)
{
    bool *taken = zeroed(g->count, sizeof *taken);
    size_t count = 0;
    for (size_t last = SIZE_MAX; count != last && count < g->count;) {
        last = count;
        for (size_t i = 0; i < g->count; i++) {
            bool ready = !taken[i];
            for (size_t e = 0; ready && e < g->nodes[i]->before_count; e++)
                ready = taken[g->nodes[i]->before[e]->number];
            if (ready)
                taken[i] = true, sorted[count++] = g->nodes[i];
        }
    }
    free(taken);
    return count;
}

bool has_cycle(const struct graph *g)
{
    struct node **sorted = zeroed(g->count, sizeof(void *));
    bool cycle = sort_nodes(g, sorted) < g->count;
    free(sorted);
    return cycle;
}

struct visit {
    struct stream *open; // its stream, until another node continues it
    struct view after;
};

void run_graph(struct device *d, struct stream *s, struct graph *g)
{
    struct node **sorted = zeroed(g->count, sizeof(void *));
    struct visit *visits = zeroed(g->count, sizeof *visits);
    size_t count = sort_nodes(g, sorted), used = 0;
    join_default_stream(d, s), merge_views(&s->view, &g->last_run);
    for (size_t i = 0; i < count; i++) {
        const struct node *n = sorted[i];
        struct stream *own = NULL;
        // choose the node's own stream, and make it wait
        for (size_t e = 0; e < n->before_count && !own; e++) {
            struct visit *before = &visits[n->before[e]->number];
            own = before->open, before->open = NULL;
        }
        if (!own) {
            if (used == g->stream_count || g->streams[used]->destroyed)
                g->stream_count = used, APPEND(g->streams, g->stream_count) =
                                            new_stream(d, s->gpu, false);
            own = g->streams[used++], own->last_kernel = 0;
        }
        own->gpu = n->command.kernel ? n->command.kernel->image->gpu : s->gpu;
        merge_views(&own->view, &s->view);
        for (size_t e = 0; e < n->before_count; e++)
            merge_views(&own->view, &visits[n->before[e]->number].after);
        if (n->command.action == RUN_GRAPH)
            run_graph(d, own, n->command.graph);
        else if (!n->disabled)
            submit(d, own, &n->command), run_queue(d);
        visits[n->number].open = own;
        merge_views(&visits[n->number].after, &own->view);
    }
    for (size_t i = 0; i < count; i++)
        merge_views(&s->view, &visits[i].after), clear_view(&visits[i].after);
    merge_views(&g->last_run, &s->view);
    s->last_kernel = s->asked = 0;
    free(sorted), free(visits);
}
