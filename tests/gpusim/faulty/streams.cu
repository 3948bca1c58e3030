// Races between streams, and between the host and work it has not waited for.
#include "../cases.h"

constexpr int N = 64, BYTES = N * sizeof(int);
constexpr auto UP = cudaMemcpyHostToDevice, DOWN = cudaMemcpyDeviceToHost;

static cudaStream_t new_stream(unsigned flags = cudaStreamDefault)
{
    cudaStream_t stream;
    cudaStreamCreateWithFlags(&stream, flags);
    return stream;
}

static int *pinned()
{
    int *h;
    cudaMallocHost(&h, BYTES);
    memset(h, 1, BYTES);
    return h;
}

__global__ void produce(int *x)
{
    int t = threadIdx.x;
    x[t] = t + 1; // blames two_kernels, early_event, non_blocking, peek
}

__global__ void consume(const int *x, int *out)
{
    int t = threadIdx.x;
    int v = x[t]; // blames two_kernels, early_event, copy_apart, refill
    out[t] = 3 * v;
}

// reports: race
CASE(two_kernels)
{
    int *x, *out = zeroed(N);
    cudaMalloc(&x, BYTES); // blames two_kernels
    load(x, N);
    produce<<<1, N, 0, new_stream()>>>(x);
    consume<<<1, N, 0, new_stream()>>>(x, out);
    show(out, N);
}

// The event is recorded before the work that it should stand for.
// reports: race
CASE(early_event)
{
    int *x, *out = zeroed(N);
    cudaStream_t a = new_stream(), b = new_stream();
    cudaEvent_t ready;
    cudaEventCreate(&ready);
    cudaMalloc(&x, BYTES); // blames early_event
    load(x, N);
    cudaEventRecord(ready, a);
    produce<<<1, N, 0, a>>>(x);
    cudaStreamWaitEvent(b, ready);
    consume<<<1, N, 0, b>>>(x, out);
    show(out, N);
}

// The kernel does not wait for the stream that brings its input.
// reports: race
CASE(copy_apart)
{
    int *x, *h = pinned(), *out = zeroed(N);
    cudaStream_t copies = new_stream(), work = new_stream();
    cudaMalloc(&x, BYTES); // blames copy_apart
    cudaMemset(x, 0, BYTES);
    cudaMemcpyAsync(x, h, BYTES, UP, copies); // blames copy_apart
    consume<<<1, N, 0, work>>>(x, out);
    show(out, N);
}

// The default stream does not wait for a non-blocking one.
// reports: race
CASE(non_blocking)
{
    int *x, h[N];
    cudaMalloc(&x, BYTES); // blames non_blocking
    produce<<<1, N, 0, new_stream(cudaStreamNonBlocking)>>>(x);
    cudaMemcpy(h, x, BYTES, DOWN); // blames non_blocking
    printf("last %d\n", h[N - 1]);
}

__global__ void tally(int *bins)
{
    atomicAdd(bins + threadIdx.x % 4, 1); // blames late_memset
}

// Nor does a non-blocking stream wait for the default one.
// reports: race
CASE(late_memset)
{
    int *bins;
    cudaStream_t s = new_stream(cudaStreamNonBlocking);
    cudaMalloc(&bins, BYTES); // blames late_memset
    load(bins, N);
    cudaDeviceSynchronize();
    cudaMemsetAsync(bins, 0, BYTES); // blames late_memset
    tally<<<1, N, 0, s>>>(bins);
    cudaDeviceSynchronize();
    show(bins, 4);
}

// The next batch is written while the last may still be on its way.
// reports: race
CASE(pinned_reused)
{
    int *h, *d = zeroed(2 * N);
    cudaStream_t s = new_stream();
    cudaMallocHost(&h, BYTES); // blames pinned_reused
    for (int k = 0; k < 2; k++) {
        for (int i = 0; i < N; i++)
            h[i] = k * N + i;                        // blames pinned_reused
        cudaMemcpyAsync(d + k * N, h, BYTES, UP, s); // blames pinned_reused
    }
    show(d, 2 * N);
}

// reports: race
CASE(pinned_early)
{
    int *h, *d = upload(numbers(N));
    cudaMallocHost(&h, BYTES);          // blames pinned_early
    cudaMemcpyAsync(h, d, BYTES, DOWN); // blames pinned_early
    int first = h[0];                   // blames pinned_early
    cudaDeviceSynchronize();
    printf("first %d\n", first);
}

// The result is saved before it has arrived.
// reports: fwrite reads byte 0
CASE(saved_early)
{
    int *h, *d = upload(numbers(N));
    FILE *file = tmpfile();
    cudaMallocHost(&h, BYTES);
    cudaMemcpyAsync(h, d, BYTES, DOWN); // blames saved_early
    fwrite(h, 1, BYTES, file);          // blames saved_early
    printf("saved %ld\n", ftell(file));
}

// The host waits, but for the other stream.
// reports: race
CASE(wrong_wait)
{
    int *h, *d = upload(numbers(N));
    cudaStream_t a = new_stream(), b = new_stream();
    cudaMallocHost(&h, BYTES);             // blames wrong_wait
    cudaMemcpyAsync(h, d, BYTES, DOWN, a); // blames wrong_wait
    cudaStreamSynchronize(b);
    int last = h[N - 1]; // blames wrong_wait
    printf("last %d\n", last);
}

// The host changes a managed input that the kernel may still be reading.
// reports: race
CASE(refill)
{
    int *x, *out = zeroed(2 * N);
    cudaMallocManaged(&x, BYTES); // blames refill
    for (int k = 0; k < 2; k++) {
        for (int i = 0; i < N; i++)
            x[i] = k * N + i; // blames refill
        consume<<<1, N>>>(x, out + k * N);
    }
    show(out, 2 * N);
}

// A kernel writes straight to host memory, and the host does not wait.
// reports: race
CASE(peek)
{
    int *h;
    cudaHostAlloc(&h, BYTES, cudaHostAllocMapped); // blames peek
    produce<<<1, N>>>(h);
    int middle = h[N / 2]; // blames peek
    printf("middle %d\n", middle);
}
