// Tangled from the chapter sim-driver; edit that.
#include "gpusim/driver/driver.h"

static CUresult of_kernel(struct command *c, const CUDA_KERNEL_NODE_PARAMS *p)
{
    return make_launch(c,
                       &(CUlaunchConfig){p->gridDimX, p->gridDimY, p->gridDimZ,
                                         p->blockDimX, p->blockDimY,
                                         p->blockDimZ, p->sharedMemBytes},
                       p->func, p->kernelParams, p->extra);
}

static CUresult just(struct command *c, struct command given)
{
    return *c = given, CUDA_SUCCESS;
}

static void sign(struct command *c)
{
    if (!c->name)
        c->name = caller(), take_origin(&c->trace);
}

static CUresult add(CUgraphNode *node, CUgraph graph, const CUgraphNode *before,
                    size_t count, struct command *c)
{
    REQUIRE(node && graph && (before || !count));
    for (size_t i = 0; i < count; i++)
        REQUIRE(before[i] &&
                ((struct node *)before[i])->graph == (struct graph *)graph);
    sign(c);
    *node = (CUgraphNode)add_node((struct graph *)graph, c,
                                  (struct node *const *)before, count);
    free(c->bytes);
    return CUDA_SUCCESS;
}

static CUresult replace(struct node *n, struct command *c)
{
    REQUIRE(n && n->command.action == c->action);
    sign(c), set_command(n, c), free(c->bytes);
    return CUDA_SUCCESS;
}

// clang-format off
#define PLACE \
    CUgraphNode *node, CUgraph graph, const CUgraphNode *before, size_t count
#define WITH_COMMAND(make, use) \
    { CALL; struct command c; TRY(make); return use; }
#define ADDS(make) WITH_COMMAND(make, add(node, graph, before, count, &c))
#define SETS(make) WITH_COMMAND(make, replace((struct node *)node, &c))
#define UPDATES(make) WITH_COMMAND(make, \
    replace(copy_in((struct graph *)instance, (struct node *)node), &c))
#define JUST(...) just(&c, (struct command){__VA_ARGS__})
#define IN_INSTANCE CUgraphExec instance, CUgraphNode node
#define KERNEL const CUDA_KERNEL_NODE_PARAMS *p
#define COPY const CUDA_MEMCPY3D *p
#define FILL const CUDA_MEMSET_NODE_PARAMS *p
#define HOST JUST(CALL_HOST, .function = p->fn, .argument = p->userData)

DRIVER(cuGraphAddKernelNode, PLACE, KERNEL) ADDS(of_kernel(&c, p))
DRIVER(cuGraphKernelNodeSetParams, CUgraphNode node, KERNEL)
SETS(of_kernel(&c, p))
DRIVER(cuGraphExecKernelNodeSetParams, IN_INSTANCE, KERNEL)
UPDATES(of_kernel(&c, p))
DRIVER(cuGraphAddMemcpyNode, PLACE, COPY, UNUSED CUcontext context)
ADDS(make_copy(&c, p))
DRIVER(cuGraphMemcpyNodeSetParams, CUgraphNode node, COPY)
SETS(make_copy(&c, p))
DRIVER(cuGraphExecMemcpyNodeSetParams, IN_INSTANCE, COPY,
       UNUSED CUcontext context) UPDATES(make_copy(&c, p))
DRIVER(cuGraphAddMemsetNode, PLACE, FILL, UNUSED CUcontext context)
ADDS(make_fill(&c, p))
DRIVER(cuGraphMemsetNodeSetParams, CUgraphNode node, FILL)
SETS(make_fill(&c, p))
DRIVER(cuGraphExecMemsetNodeSetParams, IN_INSTANCE, FILL,
       UNUSED CUcontext context) UPDATES(make_fill(&c, p))
DRIVER(cuGraphAddHostNode, PLACE, const CUDA_HOST_NODE_PARAMS *p) ADDS(HOST)
DRIVER(cuGraphExecHostNodeSetParams, IN_INSTANCE,
       const CUDA_HOST_NODE_PARAMS *p) UPDATES(HOST)
DRIVER(cuGraphAddEmptyNode, PLACE) ADDS(JUST(DO_NOTHING))
DRIVER(cuGraphAddChildGraphNode, PLACE, CUgraph child)
ADDS(JUST(RUN_GRAPH, .graph = (struct graph *)child))
DRIVER(cuGraphAddEventRecordNode, PLACE, CUevent e)
ADDS(JUST(RECORD_EVENT, .event = (struct event *)e))
DRIVER(cuGraphAddEventWaitNode, PLACE, CUevent e)
ADDS(JUST(AWAIT_EVENT, .event = (struct event *)e))
DRIVER(cuGraphAddMemAllocNode, PLACE, CUDA_MEM_ALLOC_NODE_PARAMS *p)
ADDS(make_allocation(&c, &p->dptr, p->bytesize))
DRIVER(cuGraphAddMemFreeNode, PLACE, CUdeviceptr pointer)
ADDS(make_release(&c, pointer))
    // clang-format on

    DRIVER(cuGraphNodeGetType, CUgraphNode node, CUgraphNodeType *type)
{
    static const CUgraphNodeType types[] = {
        CU_GRAPH_NODE_TYPE_KERNEL,     CU_GRAPH_NODE_TYPE_MEMCPY,
        CU_GRAPH_NODE_TYPE_HOST,       CU_GRAPH_NODE_TYPE_EVENT_RECORD,
        CU_GRAPH_NODE_TYPE_WAIT_EVENT, CU_GRAPH_NODE_TYPE_MEM_ALLOC,
        CU_GRAPH_NODE_TYPE_MEM_FREE,   CU_GRAPH_NODE_TYPE_GRAPH,
        CU_GRAPH_NODE_TYPE_EMPTY};
    REQUIRE(node);
    const struct command *c = &((struct node *)node)->command;
    *type = c->transfer.pattern_bytes ? CU_GRAPH_NODE_TYPE_MEMSET
                                      : types[c->action];
    return CUDA_SUCCESS;
}

DRIVER(cuGraphKernelNodeGetParams, CUgraphNode node, CUDA_KERNEL_NODE_PARAMS *p)
{
    struct node *n = (struct node *)node;
    REQUIRE(n && n->command.action == RUN_KERNEL);
    const struct command *c = &n->command;
    const unsigned *grid = c->shape.grid, *block = c->shape.block;
    int count = c->kernel->function->parameter_count;
    free(n->arguments), n->arguments = zeroed(count, sizeof *n->arguments);
    for (int i = 0; i < count; i++)
        n->arguments[i] =
            c->bytes + c->kernel->program->routines->parameter_at[i];
    *p = (CUDA_KERNEL_NODE_PARAMS){(CUfunction)c->kernel,
                                   grid[0],
                                   grid[1],
                                   grid[2],
                                   block[0],
                                   block[1],
                                   block[2],
                                   c->shape.dynamic_shared,
                                   n->arguments};
    return CUDA_SUCCESS;
}

DRIVER(cuGraphNodeSetEnabled, CUgraphExec instance, CUgraphNode node,
       unsigned enabled)
{
    struct node *n = copy_in((struct graph *)instance, (struct node *)node);
    REQUIRE(n);
    n->disabled = !enabled;
    return CUDA_SUCCESS;
}
