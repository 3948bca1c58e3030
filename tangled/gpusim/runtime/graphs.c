// Tangled from the chapter sim-runtime; edit that.
#include "gpusim/runtime/runtime.h"

static int describe_kernel(CUDA_KERNEL_NODE_PARAMS *to,
                           const struct cudaKernelNodeParams *p)
{
    *to = (CUDA_KERNEL_NODE_PARAMS){
        NULL,          p->gridDim.x,      p->gridDim.y,
        p->gridDim.z,  p->blockDim.x,     p->blockDim.y,
        p->blockDim.z, p->sharedMemBytes, p->kernelParams,
        p->extra};
    return find_function_for(p->func, &to->func);
}

static int read_kernel(cudaGraphNode_t node, struct cudaKernelNodeParams *to)
{
    CUDA_KERNEL_NODE_PARAMS p;
    int error = cuGraphKernelNodeGetParams(node, &p);
    if (!error)
        *to = (struct cudaKernelNodeParams){
            (void *)stub_of(p.func),
            {p.gridDimX, p.gridDimY, p.gridDimZ},
            {p.blockDimX, p.blockDimY, p.blockDimZ},
            p.sharedMemBytes,
            p.kernelParams};
    return error;
}

// clang-format off
#define PLACE cudaGraphNode_t *node, cudaGraph_t graph, \
              const cudaGraphNode_t *before, size_t count
#define THERE node, graph, before, count
#define IN_INSTANCE cudaGraphExec_t instance, cudaGraphNode_t node
#define KERNEL const struct cudaKernelNodeParams *p
#define COPY const struct cudaMemcpy3DParms *p
#define LINE void *to, const void *from, size_t n, enum cudaMemcpyKind kind
#define FILL const struct cudaMemsetParams *p
#define AS_KERNEL(call) \
    ({ CUDA_KERNEL_NODE_PARAMS q; THEN(describe_kernel(&q, p), call); })
#define AS_COPY(call) ({ CUDA_MEMCPY3D q; THEN(describe_copy(&q, p), call); })
#define AS_LINE(call) ({ struct cudaMemcpy3DParms line = \
    rows(to, 0, from, 0, n, 1, kind), *p = &line; AS_COPY(call); })
#define AS_FILL (&(CUDA_MEMSET_NODE_PARAMS){(uintptr_t)p->dst, p->pitch, \
    p->value, p->elementSize, p->width, p->height})
#define AS_HOST (&(CUDA_HOST_NODE_PARAMS){p->fn, p->userData})

API(cudaGraphAddKernelNode, (PLACE, KERNEL),
    AS_KERNEL(cuGraphAddKernelNode(THERE, &q)))
API(cudaGraphKernelNodeSetParams, (cudaGraphNode_t node, KERNEL),
    AS_KERNEL(cuGraphKernelNodeSetParams(node, &q)))
API(cudaGraphExecKernelNodeSetParams, (IN_INSTANCE, KERNEL),
    AS_KERNEL(cuGraphExecKernelNodeSetParams(instance, node, &q)))
API(cudaGraphKernelNodeGetParams,
    (cudaGraphNode_t node, struct cudaKernelNodeParams *p),
    read_kernel(node, p))
API(cudaGraphAddMemcpyNode, (PLACE, COPY),
    AS_COPY(cuGraphAddMemcpyNode(THERE, &q, NULL)))
API(cudaGraphAddMemcpyNode1D, (PLACE, LINE),
    AS_LINE(cuGraphAddMemcpyNode(THERE, &q, NULL)))
API(cudaGraphMemcpyNodeSetParams, (cudaGraphNode_t node, COPY),
    AS_COPY(cuGraphMemcpyNodeSetParams(node, &q)))
API(cudaGraphExecMemcpyNodeSetParams, (IN_INSTANCE, COPY),
    AS_COPY(cuGraphExecMemcpyNodeSetParams(instance, node, &q, NULL)))
API(cudaGraphExecMemcpyNodeSetParams1D, (IN_INSTANCE, LINE),
    AS_LINE(cuGraphExecMemcpyNodeSetParams(instance, node, &q, NULL)))
API(cudaGraphAddMemsetNode, (PLACE, FILL),
    cuGraphAddMemsetNode(THERE, AS_FILL, NULL))
API(cudaGraphMemsetNodeSetParams, (cudaGraphNode_t node, FILL),
    cuGraphMemsetNodeSetParams(node, AS_FILL))
API(cudaGraphExecMemsetNodeSetParams, (IN_INSTANCE, FILL),
    cuGraphExecMemsetNodeSetParams(instance, node, AS_FILL, NULL))
API(cudaGraphAddHostNode, (PLACE, const struct cudaHostNodeParams *p),
    cuGraphAddHostNode(THERE, AS_HOST))
API(cudaGraphExecHostNodeSetParams,
    (IN_INSTANCE, const struct cudaHostNodeParams *p),
    cuGraphExecHostNodeSetParams(instance, node, AS_HOST))
API(cudaGraphAddEmptyNode, (PLACE), cuGraphAddEmptyNode(THERE))
API(cudaGraphAddChildGraphNode, (PLACE, cudaGraph_t child),
    cuGraphAddChildGraphNode(THERE, child))
API(cudaGraphAddEventRecordNode, (PLACE, cudaEvent_t e),
    cuGraphAddEventRecordNode(THERE, e))
API(cudaGraphAddEventWaitNode, (PLACE, cudaEvent_t e),
    cuGraphAddEventWaitNode(THERE, e))
API(cudaGraphAddMemAllocNode, (PLACE, struct cudaMemAllocNodeParams *p),
    ({ CUDA_MEM_ALLOC_NODE_PARAMS q = {.bytesize = p->bytesize};
       THEN(cuGraphAddMemAllocNode(THERE, &q),
            p->dptr = as_pointer(q.dptr), 0); }))
API(cudaGraphAddMemFreeNode, (PLACE, void *pointer),
    cuGraphAddMemFreeNode(THERE, (uintptr_t)pointer))
API(cudaGraphNodeGetType, (cudaGraphNode_t node, enum cudaGraphNodeType *type),
    cuGraphNodeGetType(node, (CUgraphNodeType *)type))
API(cudaGraphNodeSetEnabled, (IN_INSTANCE, unsigned enabled),
    cuGraphNodeSetEnabled(instance, node, enabled))

API(cudaGraphCreate, (cudaGraph_t *g, unsigned flags), cuGraphCreate(g, flags))
API(cudaGraphClone, (cudaGraph_t *copy, cudaGraph_t g), cuGraphClone(copy, g))
API(cudaGraphDestroy, (cudaGraph_t g), cuGraphDestroy(g))
API(cudaGraphExecDestroy, (cudaGraphExec_t g), cuGraphExecDestroy(g))
API(cudaGraphGetNodes, (cudaGraph_t g, cudaGraphNode_t *nodes, size_t *count),
    cuGraphGetNodes(g, nodes, count))
API(cudaGraphGetRootNodes, (cudaGraph_t g, cudaGraphNode_t *nodes, size_t *n),
    cuGraphGetRootNodes(g, nodes, n))
API(cudaGraphInstantiateWithFlags,
    (cudaGraphExec_t *instance, cudaGraph_t g, unsigned long long flags),
    cuGraphInstantiateWithFlags(instance, g, flags))
IN_STREAM(cudaGraphLaunch, (cudaGraphExec_t instance, cudaStream_t s),
          cuGraphLaunch(instance, s))
IN_STREAM(cudaStreamBeginCapture,
          (cudaStream_t s, enum cudaStreamCaptureMode mode),
          cuStreamBeginCapture(s, (CUstreamCaptureMode)mode))
IN_STREAM(cudaStreamEndCapture, (cudaStream_t s, cudaGraph_t *g),
          cuStreamEndCapture(s, g))
IN_STREAM(cudaStreamIsCapturing,
          (cudaStream_t s, enum cudaStreamCaptureStatus *status),
          cuStreamIsCapturing(s, (CUstreamCaptureStatus *)status))
API(cudaThreadExchangeStreamCaptureMode, (enum cudaStreamCaptureMode *mode),
    cuThreadExchangeStreamCaptureMode((CUstreamCaptureMode *)mode))

#define EDGES \
    cudaGraph_t g, const cudaGraphNode_t *from, const cudaGraphNode_t *to
#define CAPTURE cudaStream_t s, enum cudaStreamCaptureStatus *status, \
    unsigned long long *id, cudaGraph_t *g, const cudaGraphNode_t **frontier
#if CUDART_VERSION >= 13000
API(cudaGraphAddDependencies, (EDGES, const cudaGraphEdgeData *data, size_t n),
    cuGraphAddDependencies(g, from, to, (const CUgraphEdgeData *)data, n))
IN_STREAM(cudaStreamGetCaptureInfo,
          (CAPTURE, const cudaGraphEdgeData **data, size_t *n),
          cuStreamGetCaptureInfo(s, (void *)status, (cuuint64_t *)id, g,
                                 frontier, (const CUgraphEdgeData **)data, n))
#else
API(cudaGraphAddDependencies, (EDGES, size_t n),
    cuGraphAddDependencies(g, from, to, n))
IN_STREAM(cudaStreamGetCaptureInfo_v2, (CAPTURE, size_t *n),
          cuStreamGetCaptureInfo_v2(s, (void *)status, (cuuint64_t *)id, g,
                                    frontier, n))
#endif
#if CUDART_VERSION >= 12000
API(cudaGraphInstantiate,
    (cudaGraphExec_t *instance, cudaGraph_t g, unsigned long long flags),
    cuGraphInstantiateWithFlags(instance, g, flags))
API(cudaGraphExecUpdate, (cudaGraphExec_t instance, cudaGraph_t g,
                          cudaGraphExecUpdateResultInfo *info),
    cuGraphExecUpdate(instance, g, (CUgraphExecUpdateResultInfo *)info))
#else
API(cudaGraphInstantiate,
    (cudaGraphExec_t *instance, cudaGraph_t g, UNUSED cudaGraphNode_t *culprit,
     UNUSED char *log, UNUSED size_t room),
    cuGraphInstantiateWithFlags(instance, g, 0))
API(cudaGraphExecUpdate,
    (cudaGraphExec_t instance, cudaGraph_t g, cudaGraphNode_t *culprit,
     enum cudaGraphExecUpdateResult *result),
    cuGraphExecUpdate(instance, g, culprit, (CUgraphExecUpdateResult *)result))
#endif
// clang-format on
