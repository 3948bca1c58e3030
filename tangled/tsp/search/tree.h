// Tangled from the chapter tsp; edit that.
// A k-d tree of a job's cities, from which they can be taken out.
#pragma once
#include "tsp/search/search.h"

struct node {
    double at[3];
    int city, axis;
    int left; // how many cities of its range have not been taken out
    bool gone;
};

struct tree {
    int n, *node_of;
    struct node *nodes;
};

struct tree new_tree(const struct job *);
void free_tree(struct tree *);
void take_out(struct tree *, int city);
// Finds up to `wanted` others, nearest first. `wanted` is at most NEAREST.
void nearest_to(const struct tree *, int city, int wanted, uint32_t *found);
