// Tangled from the chapter tsp; edit that.
#include "tsp/search/tree.h"
#include <stdlib.h>

static void place_middle(struct node *v, int low, int high, int axis)
{
    for (int middle = (low + high) / 2, last = high - 1; low < last;) {
        double pivot = v[low + scramble(low + last) % (last - low)].at[axis];
        int i = low, j = last;
        while (i <= j) {
            while (v[i].at[axis] < pivot)
                i++;
            while (v[j].at[axis] > pivot)
                j--;
            if (i <= j) {
                struct node was = v[i];
                v[i++] = v[j], v[j--] = was;
            }
        }
        low = j < middle ? i : low, last = middle < i ? j : last;
    }
}

static void split(struct node *v, int low, int high)
{
    if (low == high)
        return;
    int middle = (low + high) / 2, axis = 0;
    double widest = 0;
    for (int k = 0; k < 3; k++) {
        double least = v[low].at[k], most = least;
        for (int i = low; i < high; i++) {
            least = v[i].at[k] < least ? v[i].at[k] : least;
            most = v[i].at[k] > most ? v[i].at[k] : most;
        }
        if (most - least > widest)
            widest = most - least, axis = k;
    }
    place_middle(v, low, high, axis);
    v[middle].axis = axis, v[middle].left = high - low;
    split(v, low, middle), split(v, middle + 1, high);
}

struct tree new_tree(const struct job *job)
{
    struct node *v = allocate(job->n, sizeof *v);
    for (int i = 0; i < job->n; i++) {
        const double *p = job->points + 3L * i;
        v[i] = (struct node){.at = {p[0], p[1], p[2]}, .city = i};
        if (job->metric == GEO) {
            double north = angle(p[0]), east = angle(p[1]);
            v[i].at[0] = cos(north) * cos(east);
            v[i].at[1] = cos(north) * sin(east), v[i].at[2] = sin(north);
        }
    }
    split(v, 0, job->n);
    struct tree tree = {job->n, allocate(job->n, sizeof(int)), v};
    for (int i = 0; i < job->n; i++)
        tree.node_of[v[i].city] = i;
    return tree;
}

void free_tree(struct tree *tree)
{
    free(tree->node_of), free(tree->nodes);
}

void take_out(struct tree *tree, int city)
{
    int at = tree->node_of[city];
    if (tree->nodes[at].gone)
        return;
    tree->nodes[at].gone = true;
    for (int low = 0, high = tree->n, middle = -1; middle != at;) {
        middle = (low + high) / 2;
        tree->nodes[middle].left--;
        low = at > middle ? middle + 1 : low,
        high = at < middle ? middle : high;
    }
}

struct query {
    const struct node *from;
    int wanted;
    uint32_t *found;
    double squares[NEAREST]; // of the distances to those found
};

static void look(struct query *q, const struct node *v, int low, int high)
{
    int middle = (low + high) / 2, worst = q->wanted - 1;
    if (low == high || v[middle].left == 0)
        return;
    const struct node *here = v + middle;
    double gap = q->from->at[here->axis] - here->at[here->axis];
    look(q, v, gap < 0 ? low : middle + 1, gap < 0 ? middle : high);
    if (gap * gap >= q->squares[worst])
        return;
    // put the city here among those found, if it is near enough
    double square = 0;
    for (int k = 0; k < 3; k++)
        square += pow(q->from->at[k] - here->at[k], 2);
    if (here != q->from && !here->gone && square < q->squares[worst]) {
        int i = worst;
        for (; i > 0 && q->squares[i - 1] > square; i--)
            q->squares[i] = q->squares[i - 1], q->found[i] = q->found[i - 1];
        q->squares[i] = square, q->found[i] = here->city;
    }
    look(q, v, gap < 0 ? middle + 1 : low, gap < 0 ? high : middle);
}

void nearest_to(const struct tree *tree, int city, int wanted, uint32_t *found)
{
    struct query q = {tree->nodes + tree->node_of[city], wanted, found, {0}};
    for (int i = 0; i < wanted; i++)
        q.squares[i] = INFINITY;
    look(&q, tree->nodes, 0, tree->n);
}
