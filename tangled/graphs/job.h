// Tangled from the chapter graphs; edit that.
// A graph, a source, and the tree of a search.
#pragma once
#include "harness/harness.h"
#include "sparse/matrices.h"

struct job {
    struct pattern graph;
    int32_t source, *depth, *parent, *expected, *queue;
    uint32_t *bitmap;
    int32_t *gpu_start, *gpu_column, *gpu_depth, *gpu_parent;
    size_t levels, reached, widest; // entries in all the levels; in the largest
    size_t greatest_degree;
    size_t looked_at; // by the CPU's last parallel search
};

ANYWHERE bool should_pull(size_t frontier_edges, size_t unexplored_edges,
                          size_t vertices)
{
    return frontier_edges > unexplored_edges / 14 + vertices / 8;
}

void search_serially(const struct pattern *, int32_t source, int32_t *depth,
                     int32_t *parent, int32_t *queue);
// Takes over the graph.
struct job *new_job(struct pattern);
void set_source(struct job *, int32_t source);
void destroy_job(struct job *);
struct verdict check_tree(struct job *, const struct rung *);
bool search_file(int count, char **arguments);
