// Faults in the order of the runtime's work: graphs, devices and allocations.
// Options: --gpus 2
#include "../cases.h"

__global__ void produce(int *x)
{
    x[threadIdx.x] = 1; // blames missing_edge, unwaited_device, after_repeats
}

__global__ void consume(const int *x, int *y)
{
    // NOLINTNEXTLINE(clang-analyzer-core.NullDereference)
    // clang-format off
    y[threadIdx.x] = x[threadIdx.x]; // blames missing_edge, no_peer_access, unwaited_device, freed_elsewhere, after_repeats, kept_past_reset
    // clang-format on
}

static cudaStream_t new_stream()
{
    cudaStream_t s;
    cudaStreamCreateWithFlags(&s, cudaStreamNonBlocking);
    return s;
}

// reports: add an edge
CASE(missing_edge)
{
    int *x = zeroed(8), *y = zeroed(8);
    void *arguments[] = {&x, &y};
    cudaGraph_t graph;
    cudaGraphNode_t node;
    cudaGraphExec_t instance;
    cudaGraphCreate(&graph, 0);
    for (void *kernel : {(void *)produce, (void *)consume}) {
        cudaKernelNodeParams launch = {kernel, dim3(1), dim3(8), 0, arguments};
        cudaGraphAddKernelNode(&node, graph, nullptr, 0, &launch);
    }
    cudaGraphInstantiateWithFlags(&instance, graph, 0);
    cudaGraphLaunch(instance, nullptr);
    show(y, 8);
}

// reports: being captured
CASE(wait_in_a_capture)
{
    int *x = zeroed(8);
    cudaStream_t s = new_stream();
    cudaGraph_t graph;
    cudaStreamBeginCapture(s, cudaStreamCaptureModeGlobal);
    produce<<<1, 8, 0, s>>>(x);
    cudaStreamSynchronize(s); // blames wait_in_a_capture
    cudaStreamEndCapture(s, &graph);
}

// reports: cudaDeviceEnablePeerAccess
CASE(no_peer_access)
{
    int *x = zeroed(8);
    cudaDeviceSynchronize(), cudaSetDevice(1);
    int *y = zeroed(8);
    consume<<<1, 8>>>(x, y);
    show(y, 8);
}

// One device's default stream does not wait for another's.
// reports: race
CASE(unwaited_device)
{
    int *x = unwritten(8);
    produce<<<1, 8>>>(x);
    cudaSetDevice(1), cudaDeviceEnablePeerAccess(0, 0);
    int *y = zeroed(8);
    consume<<<1, 8>>>(x, y);
    show(y, 8);
}

// reports: race
CASE(freed_elsewhere)
{
    int *x, *y = unwritten(8);
    cudaStream_t own = new_stream();
    cudaMallocAsync(&x, 32, own), cudaMemsetAsync(x, 0, 32, own);
    cudaStreamSynchronize(own);
    consume<<<1, 8, 0, new_stream()>>>(x, y);
    cudaFreeAsync(x, own); // blames freed_elsewhere
    cudaDeviceSynchronize();
}

// The host has waited for every launch that was interpreted, and not for the last.
// reports: race
CASE(after_repeats)
{
    int *x = unwritten(8), *y = unwritten(8);
    cudaStream_t s = new_stream();
    for (int i = 0; i < 5; i++) {
        cudaStreamSynchronize(s);
        produce<<<1, 8, 0, s>>>(x);
    }
    consume<<<1, 8>>>(x, y);
    show(y, 8);
}

// reports: cudaDeviceReset
CASE(kept_past_reset)
{
    int *x = zeroed(8);
    cudaDeviceReset(); // blames kept_past_reset
    int *y = zeroed(8);
    consume<<<1, 8>>>(x, y);
    show(y, 8);
}

// reports: race
CASE(event_only_queried)
{
    int *x;
    cudaEvent_t done;
    cudaEventCreate(&done), cudaMallocManaged(&x, 32);
    produce<<<1, 8>>>(x);
    cudaEventRecord(done), cudaEventQuery(done);
    printf("%d\n", x[3]); // blames event_only_queried
}

// reports: does not know
CASE(unknown_attribute)
{
    int value = 0;
    const auto which = cudaDeviceAttr(92);
    cudaDeviceGetAttribute(&value, which, 0); // blames unknown_attribute
    printf("%d\n", value);
}
