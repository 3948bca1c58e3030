// Tangled from the chapter sim-warps; edit that.
#include "gpusim/engine/program.h"

struct node {
    uint32_t start, end;
    struct node **next, *below; // its successors; the stack of the search
    size_t next_count;
    uint32_t visit;          // 0 before the search, UINT32_MAX after it
    uint32_t rank, loop_end; // the second, for the head of a loop
    const struct node *loop; // the head of the innermost one around it
};

struct search {
    struct node *top;
    uint32_t visits, rank; // ranks are given out from the last
    const struct node *loop;
};

static bool jumps(const struct instruction *in)
{
    return in->run == branch || in->run == branch_by_index || in->run == leave;
}

static void link_node(struct program *p, struct node *nodes, struct node *n,
                      uint32_t end)
{
    const struct instruction *last = &p->code[n->end - 1];
    if (last->run == branch)
        APPEND(n->next, n->next_count) = &nodes[last->target];
    if (last->run == branch_by_index) {
        const struct instruction *list = &p->code[last->target - 1];
        for (int i = 0; i < list->count; i++)
            if (list->op[i].offset > last->routine->start &&
                list->op[i].offset < end)
                APPEND(n->next, n->next_count) = &nodes[list->op[i].offset];
    }
    if ((last->guarded || !jumps(last)) && n->end < end)
        APPEND(n->next, n->next_count) = &nodes[n->end];
}

static void find_nodes(struct program *p, struct node *nodes,
                       const struct routine *r)
{
    for (uint32_t i = r->start, start = i; i < r->end; i++)
        if (jumps(&p->code[i]) || p->code[i].run == rejoin || i + 1 == r->end) {
            nodes[start] = (struct node){.start = start, .end = i + 1};
            link_node(p, nodes, &nodes[start], r->end);
            start = i + 1;
        }
}

static uint32_t search_from(struct search *s, struct node *n)
{
    n->below = s->top, s->top = n;
    uint32_t lowest = n->visit = ++s->visits;
    bool cycle = false;
    for (size_t i = 0; i < n->next_count; i++) {
        struct node *next = n->next[i];
        uint32_t reached = next->visit ? next->visit : search_from(s, next);
        if (reached <= lowest)
            lowest = reached, cycle = true;
    }
    if (lowest < n->visit)
        return lowest;
    for (; s->top != n; s->top = s->top->below)
        s->top->visit = 0;
    s->top = n->below, n->visit = UINT32_MAX;
    const struct node *outer = n->loop = s->loop;
    if (cycle) {
        n->loop_end = --s->rank;
        n->loop = s->loop = n;
        for (size_t i = 0; i < n->next_count; i++)
            if (!n->next[i]->visit)
                search_from(s, n->next[i]);
        s->loop = outer;
    }
    n->rank = s->rank -= n->end - n->start;
    return UINT32_MAX;
}

static void mark_node(struct program *p, const struct node *nodes,
                      const struct node *n)
{
    for (uint32_t i = n->start; i < n->end; i++)
        p->code[i].rank = n->rank + i - n->start;
    struct instruction *last = &p->code[n->end - 1];
    if (last->run == rejoin &&
        nodes[n->end].rank <= n->rank) // it falls into a loop's head
        last->run = branch, last->target = n->end;
    if (last->run == branch) {
        const struct node *to = &nodes[last->target];
        last->backward = to->rank <= n->rank;
        last->wait_rank = last->backward ? to->loop_end : to->rank;
    }
    last->uses = jumps(last) ? STEERS : 0;
    for (size_t i = 0; n->loop && jumps(last) && i < n->next_count; i++)
        if (n->next[i]->rank <= n->loop->rank ||
            n->next[i]->rank > n->loop->loop_end)
            last->uses |= STEERS_LOOP;
}

void study_flow(struct program *p)
{
    struct node *nodes = zeroed(p->length + 1, sizeof *nodes);
    struct search s = {.rank = 2 * p->length + 1};
    for (uint32_t i = 0; i < p->routine_count; i++) {
        find_nodes(p, nodes, &p->routines[i]);
        search_from(&s, &nodes[p->routines[i].start]);
    }
    for (uint32_t i = 0; i < p->length; i++)
        if (nodes[i].visit)
            mark_node(p, nodes, &nodes[i]);
    for (uint32_t i = 0; i < p->length; i++)
        free(nodes[i].next);
    free(nodes);
}
