// Tangled from the chapter sim-driver; edit that.
#include "gpusim/driver/driver.h"

DRIVER(cuGraphCreate, CUgraph *graph, UNUSED unsigned flags)
{
    *graph = zeroed(1, sizeof(struct graph));
    return CUDA_SUCCESS;
}

DRIVER(cuGraphClone, CUgraph *copy, CUgraph graph)
{
    REQUIRE(graph);
    *copy = (CUgraph)copy_graph((struct graph *)graph);
    return CUDA_SUCCESS;
}

DRIVER(cuGraphInstantiateWithFlags, CUgraphExec *instance, CUgraph graph,
       UNUSED unsigned long long flags)
{
    CALL;
    if (!graph || has_cycle((struct graph *)graph))
        return misuse(
            CUDA_ERROR_INVALID_VALUE, kept_trace(), "%s is given %s", caller(),
            graph ? "a graph whose edges go round in a circle" : "no graph");
    return cuGraphClone((CUgraph *)instance, graph);
}

DRIVER(cuGraphLaunch, CUgraphExec instance, CUstream stream)
{
    CALL;
    TRY(current_gpu(&(int){0}));
    if (!instance)
        return misuse(CUDA_ERROR_INVALID_VALUE, kept_trace(),
                      "%s is given no instance of a graph", caller());
    return enqueue(stream, &(struct command){
                               RUN_GRAPH, .graph = (struct graph *)instance});
}

DRIVER(cuGraphDestroy, CUgraph graph)
{
    CALL;
    REQUIRE(graph);
    free_graph((struct graph *)graph);
    return CUDA_SUCCESS;
}

DRIVER(cuGraphExecDestroy, CUgraphExec instance)
{
    return cuGraphDestroy((CUgraph)instance);
}

#if CUDA_VERSION >= 13000
DRIVER(cuGraphAddDependencies, CUgraph graph, const CUgraphNode *from,
       const CUgraphNode *to, UNUSED const CUgraphEdgeData *edges, size_t count)
#else
DRIVER(cuGraphAddDependencies, CUgraph graph, const CUgraphNode *from,
       const CUgraphNode *to, size_t count)
#endif
{
    for (size_t i = 0; i < count; i++) {
        struct node *a = (struct node *)from[i], *b = (struct node *)to[i];
        REQUIRE(a && b && a != b && a->graph == (struct graph *)graph &&
                b->graph == a->graph);
        add_edge(a, b);
    }
    return CUDA_SUCCESS;
}

static CUresult list_nodes(const struct graph *g, CUgraphNode *nodes,
                           size_t *count, bool roots)
{
    size_t found = 0;
    REQUIRE(g && count);
    for (size_t i = 0; i < g->count && (!nodes || found < *count); i++)
        if (!(roots && g->nodes[i]->before_count) && ++found && nodes)
            nodes[found - 1] = (CUgraphNode)g->nodes[i];
    for (size_t i = found; nodes && i < *count; i++)
        nodes[i] = NULL;
    *count = found;
    return CUDA_SUCCESS;
}

DRIVER(cuGraphGetNodes, CUgraph graph, CUgraphNode *nodes, size_t *count)
{
    return list_nodes((struct graph *)graph, nodes, count, false);
}

DRIVER(cuGraphGetRootNodes, CUgraph graph, CUgraphNode *nodes, size_t *count)
{
    return list_nodes((struct graph *)graph, nodes, count, true);
}

static CUgraphExecUpdateResult compare(const struct graph *a,
                                       const struct graph *b)
{
    bool alike = a->count == b->count;
    for (size_t i = 0; alike && i < a->count; i++) {
        const struct node *x = a->nodes[i], *y = b->nodes[i];
        if (x->command.action != y->command.action)
            return CU_GRAPH_EXEC_UPDATE_ERROR_NODE_TYPE_CHANGED;
        alike = x->before_count == y->before_count;
        for (size_t e = 0; alike && e < x->before_count; e++)
            alike = x->before[e]->number == y->before[e]->number;
    }
    return alike ? CU_GRAPH_EXEC_UPDATE_SUCCESS
                 : CU_GRAPH_EXEC_UPDATE_ERROR_TOPOLOGY_CHANGED;
}

#if CUDA_VERSION >= 12000
DRIVER(cuGraphExecUpdate, CUgraphExec instance, CUgraph graph,
       CUgraphExecUpdateResultInfo *info)
{
    CUgraphExecUpdateResult *result = &info->result;
    *info = (CUgraphExecUpdateResultInfo){0};
#else
DRIVER(cuGraphExecUpdate, CUgraphExec instance, CUgraph graph,
       CUgraphNode *culprit, CUgraphExecUpdateResult *result)
{
    *culprit = NULL;
#endif
    struct graph *old = (struct graph *)instance,
                 *fresh = (struct graph *)graph;
    REQUIRE(old && fresh);
    if ((*result = compare(old, fresh)))
        return CUDA_ERROR_GRAPH_EXEC_UPDATE_FAILURE;
    for (size_t i = 0; i < old->count; i++)
        set_command(old->nodes[i], &fresh->nodes[i]->command);
    return CUDA_SUCCESS;
}
