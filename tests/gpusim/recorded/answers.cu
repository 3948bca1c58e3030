// What the runtime answers: facts about the card, and the errors of calls that
// it refuses. Each line is NAME and the answer.
// Needs CUDA 13.0.
#include "recording.h"

__global__ void nothing() {}
__global__ void __cluster_dims__(2) in_pairs() {}

void show(const char *name, cudaError_t error)
{
    printf("%s %s %s\n", name, cudaGetErrorName(error),
           cudaGetErrorString(error));
    cudaGetLastError();
}

cudaError_t in_clusters(void (*kernel)(), unsigned blocks, unsigned each)
{
    cudaLaunchAttribute size = {cudaLaunchAttributeClusterDimension};
    size.val.clusterDim = {each, 1, 1};
    cudaLaunchConfig_t config = {dim3(blocks), dim3(32), 0, nullptr, &size, 1};
    return cudaLaunchKernelEx(&config, kernel);
}

template <class Call> void in_capture(const std::string &name, Call call)
{
    cudaStream_t s;
    cudaGraph_t graph;
    check(cudaStreamCreate(&s), name);
    check(cudaStreamBeginCapture(s, cudaStreamCaptureModeGlobal), name);
    nothing<<<1, 1, 0, s>>>();
    printf("capture.%s %s", name.c_str(), cudaGetErrorName(call(s)));
    printf(" %s\n", cudaGetErrorName(cudaStreamEndCapture(s, &graph)));
    cudaGetLastError();
}

// Left out are what differs between an H100 and an H200 or between machines, and
// the features that the simulator says that it lacks.
void show_attributes()
{
    const int left_out[] = {13,  33,  34,  36,  37,  38,  40,  44,  50,  85,
                            88,  92,  93,  94,  96,  98,  102, 103, 104, 105,
                            107, 108, 110, 112, 114, 116, 117, 118, 119};
    for (int which = 1, value; which <= 120; which++)
        if (!std::count(std::begin(left_out), std::end(left_out), which)) {
            check(cudaDeviceGetAttribute(&value, cudaDeviceAttr(which), 0),
                  "attribute");
            printf("attribute.%d %d\n", which, value);
        }
}

int main()
{
    void *p;
    show_attributes();
    show("cluster.uneven", in_clusters(nothing, 7, 2));
    show("cluster.of16", in_clusters(nothing, 16, 16));
    show("cluster.other_size", in_clusters(in_pairs, 8, 4));
    check(cudaFuncSetAttribute(
              nothing, cudaFuncAttributeNonPortableClusterSizeAllowed, 1),
          "allow");
    show("cluster.of16.allowed", in_clusters(nothing, 16, 16));
    show("peer.itself", cudaDeviceEnablePeerAccess(0, 0));
    in_capture("malloc", [&](cudaStream_t) { return cudaMalloc(&p, 4); });
    in_capture("stream_wait", cudaStreamSynchronize);
    in_capture("device_wait",
               [](cudaStream_t) { return cudaDeviceSynchronize(); });
    in_capture("default_stream", [](cudaStream_t) {
        nothing<<<1, 1>>>();
        return cudaGetLastError();
    });
    in_capture("unjoined", [](cudaStream_t s) {
        cudaStream_t other;
        cudaEvent_t fork;
        cudaStreamCreate(&other), cudaEventCreate(&fork);
        cudaEventRecord(fork, s), cudaStreamWaitEvent(other, fork);
        nothing<<<1, 1, 0, other>>>();
        return cudaGetLastError();
    });
    show("capture.of_default_stream",
         cudaStreamBeginCapture(nullptr, cudaStreamCaptureModeGlobal));
    cudaArray_t array;
    cudaChannelFormatDesc three =
        cudaCreateChannelDesc(8, 8, 8, 0, cudaChannelFormatKindUnsigned);
    show("array.three_channels", cudaMallocArray(&array, &three, 8, 8));
}
