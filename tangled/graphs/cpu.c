// Tangled from the chapter graphs; edit that.
#include "graphs/job.h"
#include <stdatomic.h>
#include <string.h>

void search_serially(const struct pattern *g, int32_t source, int32_t *depth,
                     int32_t *parent, int32_t *queue)
{
    memset(depth, -1, 4 * g->rows), memset(parent, -1, 4 * g->rows);
    // search on one core
    size_t head = 0, tail = 0;
    depth[source] = 0, parent[source] = queue[tail++] = source;
    while (head < tail) {
        int32_t v = queue[head++];
        for (int32_t e = g->start[v]; e < g->start[v + 1]; e++) {
            int32_t u = g->column[e];
            if (depth[u] < 0)
                depth[u] = depth[v] + 1, parent[u] = v, queue[tail++] = u;
        }
    }
}

void cpu_serial(struct job *job)
{
    search_serially(&job->graph, job->source, job->depth, job->parent,
                    job->queue);
}

struct level {
    int32_t depth;
    size_t head, end;           // its place in the queue
    _Atomic size_t tail, edges; // of the next level, so far
};

enum { BUFFER = 1024 };

struct buffer {
    size_t count, edges;
    int32_t vertex[BUFFER];
};

static void flush(struct job *job, struct level *l, struct buffer *b)
{
    size_t at = atomic_fetch_add(&l->tail, b->count);
    memcpy(job->queue + at, b->vertex, 4 * b->count);
    l->edges += b->edges;
    b->count = b->edges = 0;
}

static void keep(struct job *job, struct level *l, struct buffer *b, int32_t v)
{
    b->vertex[b->count++] = v;
    b->edges += job->graph.start[v + 1] - job->graph.start[v];
    if (b->count == BUFFER)
        flush(job, l, b);
}

static size_t piece_of(const struct level *l)
{
    return smaller((l->end - l->head) / 64 + 1, 256);
}

static size_t push(struct job *job, struct level *l, size_t edges)
{
    const struct pattern *g = &job->graph;
    _Atomic int32_t *depth = (_Atomic int32_t *)job->depth;
    int32_t deeper = l->depth + 1;
#pragma omp parallel if (edges > 1024)
    {
        struct buffer b;
        b.count = b.edges = 0;
#pragma omp for schedule(dynamic, piece_of(l)) nowait
        for (size_t i = l->head; i < l->end; i++) {
            int32_t v = job->queue[i];
            for (int32_t e = g->start[v], end = g->start[v + 1]; e < end; e++) {
                int32_t u = g->column[e], none = -1;
                if (atomic_load_explicit(depth + u, memory_order_relaxed) < 0 &&
                    atomic_compare_exchange_strong(depth + u, &none, deeper))
                    job->parent[u] = v, keep(job, l, &b, u);
            }
        }
        flush(job, l, &b);
    }
    return edges;
}

static size_t pull(struct job *job, struct level *l)
{
    const struct pattern *g = &job->graph;
    size_t looked_at = 0;
    int32_t depth = l->depth;
#pragma omp parallel reduction(+ : looked_at)
    {
#pragma omp for
        for (size_t first = 0; first < g->rows; first += 32) {
            uint32_t bits = 0;
            for (uint32_t j = 0; j < smaller(32, g->rows - first); j++)
                bits |= (uint32_t)(job->depth[first + j] == depth) << j;
            job->bitmap[first / 32] = bits;
        }
        struct buffer b;
        b.count = b.edges = 0;
#pragma omp for schedule(dynamic, 4096) nowait
        for (size_t v = 0; v < g->rows; v++)
            for (int32_t e = g->start[v];
                 job->depth[v] < 0 && e < g->start[v + 1]; e++, looked_at++) {
                uint32_t u = g->column[e];
                if (job->bitmap[u / 32] >> u % 32 & 1) {
                    job->depth[v] = depth + 1, job->parent[v] = (int32_t)u;
                    keep(job, l, &b, (int32_t)v);
                }
            }
        flush(job, l, &b);
    }
    return looked_at;
}

static void search(struct job *job, bool may_pull)
{
    const struct pattern *g = &job->graph;
#pragma omp parallel for
    for (size_t v = 0; v < g->rows; v++)
        job->depth[v] = job->parent[v] = -1;
    int32_t source = job->queue[0] = job->source;
    job->depth[source] = 0, job->parent[source] = source, job->looked_at = 0;
    size_t unexplored = g->entries;
    struct level l = {0, 0, 1, 1, g->start[source + 1] - g->start[source]};
    for (; l.head < l.end; l.depth++, l.head = l.end, l.end = l.tail) {
        size_t edges = atomic_exchange(&l.edges, 0);
        unexplored -= edges;
        bool pulling = may_pull && should_pull(edges, unexplored, g->rows);
        job->looked_at += pulling ? pull(job, &l) : push(job, &l, edges);
    }
}

// clang-format off
void cpu_threads(struct job *job) { search(job, false); }
void cpu_both_ways(struct job *job) { search(job, true); }
