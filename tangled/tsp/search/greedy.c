// Tangled from the chapter tsp; edit that.
#include "tsp/search/pieces.h"
#include "tsp/search/tree.h"
#include <stdlib.h>

struct links {
    int count, to[2];
    int other_end; // of its path, if the city is an end
};

static int ascending(const void *a, const void *b)
{
    uint64_t x = *(const uint64_t *)a, y = *(const uint64_t *)b;
    return (x > y) - (x < y);
}

static uint64_t *sorted_edges(const struct job *job, const uint32_t *near)
{
    size_t count = (size_t)job->n * NEAREST;
    uint64_t *edges = allocate(count, sizeof *edges);
    for (size_t e = 0; e < count; e++) {
        uint64_t length =
            llrint(between(job, e / NEAREST, near[e]) * job->units);
        edges[e] = length << 32 | e;
    }
    qsort(edges, count, sizeof *edges, ascending);
    return edges;
}

static struct links *take_edges(const struct job *job, const uint32_t *near)
{
    struct links *links = allocate(job->n, sizeof *links);
    for (int city = 0; city < job->n; city++)
        links[city] = (struct links){0, {-1, -1}, city};
    uint64_t *edges = sorted_edges(job, near);
    for (int i = 0; i < job->n * NEAREST; i++) {
        int e = (int)(edges[i] & 0xffffffff), a = e / NEAREST, b = (int)near[e];
        int x = links[a].other_end, y = links[b].other_end;
        if (links[a].count == 2 || links[b].count == 2 || x == b)
            continue;
        links[a].to[links[a].count++] = b, links[b].to[links[b].count++] = a;
        links[x].other_end = y, links[y].other_end = x;
    }
    free(edges);
    return links;
}

static void string_together(struct tree *tree, const struct links *links,
                            uint32_t *tour)
{
    uint32_t next = 0;
    for (int city = 0; city < tree->n; city++)
        if (links[city].count == 2)
            take_out(tree, city);
        else
            next = city;
    for (int i = 0; i < tree->n;) {
        for (int city = (int)next, before = -1; city >= 0;) {
            const int *to = links[city].to;
            int after = to[0] == before ? to[1] : to[0];
            take_out(tree, city);
            tour[i++] = before = city, city = after;
        }
        nearest_to(tree, (int)tour[i - 1], 1, &next);
    }
}

void greedy_tour(const struct job *job, uint32_t *near, uint32_t *tour)
{
    struct tree tree = new_tree(job);
#pragma omp parallel for
    for (int i = 0; i < job->n; i++) {
        int city = tree.nodes[i].city; // near cities in turn suit the cache
        nearest_to(&tree, city, NEAREST, near + (size_t)city * NEAREST);
    }
    struct links *links = take_edges(job, near);
    string_together(&tree, links, tour);
    free(links), free_tree(&tree);
}
