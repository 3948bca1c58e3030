// Graphs that are captured, built by hand, and changed.
#include "../cases.h"

constexpr int N = 40, BYTES = N * sizeof(int);

__global__ void affine(const int *x, int *y, int times, int plus)
{
    y[threadIdx.x] = x[threadIdx.x] * times + plus;
}

__global__ void add(const int *a, const int *b, int *sum)
{
    sum[threadIdx.x] = a[threadIdx.x] + b[threadIdx.x];
}

static cudaStream_t new_stream()
{
    cudaStream_t s;
    OK(cudaStreamCreate(&s));
    return s;
}

template <class Calls> cudaGraph_t capture(cudaStream_t s, Calls calls)
{
    cudaGraph_t graph;
    OK(cudaStreamBeginCapture(s, cudaStreamCaptureModeGlobal));
    calls();
    OK(cudaStreamEndCapture(s, &graph));
    return graph;
}

static cudaGraphExec_t instance_of(cudaGraph_t graph)
{
    cudaGraphExec_t instance;
    OK(cudaGraphInstantiateWithFlags(&instance, graph, 0));
    return instance;
}

static bool all_are(const int *x, int value)
{
    return download(x, N) == std::vector<int>(N, value);
}

CASE(captured_fork_and_join)
{
    int *x = zeroed(N), *a = unwritten(N), *b = unwritten(N);
    cudaStream_t s = new_stream(), side = new_stream();
    cudaEvent_t event;
    OK(cudaEventCreate(&event));
    cudaGraph_t graph = capture(s, [&] {
        OK(cudaEventRecord(event, s));
        OK(cudaStreamWaitEvent(side, event));
        affine<<<1, N, 0, s>>>(x, a, 2, 0);
        affine<<<1, N, 0, side>>>(x, b, 1, 1);
        OK(cudaEventRecord(event, side));
        OK(cudaStreamWaitEvent(s, event));
        add<<<1, N, 0, s>>>(a, b, x);
    });
    size_t nodes = 0, roots = 0;
    OK(cudaGraphGetNodes(graph, nullptr, &nodes));
    OK(cudaGraphGetRootNodes(graph, nullptr, &roots));
    EXPECT(nodes == 3 && roots == 2 && all_are(x, 0));
    cudaGraphExec_t instance = instance_of(graph);
    OK(cudaGraphDestroy(graph));
    for (int i = 0; i < 3; i++)
        OK(cudaGraphLaunch(instance, i % 2 ? side : s));
    EXPECT(all_are(x, 13));
    OK(cudaGraphExecDestroy(instance));
}

static void total(void *data)
{
    int *x = (int *)data;
    x[N] = x[0] + x[N - 1];
}

CASE(built_by_hand_and_changed)
{
    int *x = unwritten(N), *host, times = 3, plus = 4;
    OK(cudaMallocHost(&host, BYTES + sizeof(int)));
    cudaGraph_t graph;
    cudaGraphNode_t fill, kernel, copy, call;
    void *arguments[] = {&x, &x, &times, &plus};
    cudaMemsetParams sevens = {x, 0, 7, sizeof(int), N, 1};
    cudaKernelNodeParams launch = {(void *)affine, dim3(1), dim3(N), 0,
                                   arguments};
    cudaHostNodeParams function = {total, host};
    OK(cudaGraphCreate(&graph, 0));
    OK(cudaGraphAddMemsetNode(&fill, graph, nullptr, 0, &sevens));
    OK(cudaGraphAddKernelNode(&kernel, graph, &fill, 1, &launch));
    OK(cudaGraphAddMemcpyNode1D(&copy, graph, &kernel, 1, host, x, BYTES,
                                cudaMemcpyDeviceToHost));
    OK(cudaGraphAddHostNode(&call, graph, &copy, 1, &function));
    cudaGraphExec_t instance = instance_of(graph);
    times = 10; // the graph has its own copy
    OK(cudaGraphLaunch(instance, nullptr));
    OK(cudaDeviceSynchronize());
    EXPECT(host[N] == 50);
    OK(cudaGraphExecKernelNodeSetParams(instance, kernel, &launch));
    OK(cudaGraphLaunch(instance, nullptr));
    OK(cudaDeviceSynchronize());
    EXPECT(host[N] == 148);
}

CASE(memory_and_a_graph_within_a_graph)
{
    int *x = zeroed(N), *scratch;
    cudaStream_t s = new_stream();
    cudaGraphExec_t own = instance_of(capture(s, [&] {
        OK(cudaMallocAsync(&scratch, BYTES, s));
        affine<<<1, N, 0, s>>>(x, scratch, 1, 5);
        OK(cudaMemcpyAsync(x, scratch, BYTES, cudaMemcpyDeviceToDevice, s));
        OK(cudaFreeAsync(scratch, s));
    }));
    cudaGraph_t inner = capture(s, [&] { affine<<<1, N, 0, s>>>(x, x, 2, 0); }),
                outer;
    cudaGraphNode_t first, second;
    OK(cudaGraphCreate(&outer, 0));
    OK(cudaGraphAddChildGraphNode(&first, outer, nullptr, 0, inner));
    OK(cudaGraphAddChildGraphNode(&second, outer, &first, 1, inner));
    for (cudaGraphExec_t each : {own, instance_of(outer), own})
        OK(cudaGraphLaunch(each, s));
    EXPECT(all_are(x, 25));
}
