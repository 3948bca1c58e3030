// What the tests of the library share. They see only its installed header, and run
// on the simulator or on a GPU. With the argument "large" they try sizes that would
// take the simulator too long.
#pragma once
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <cuda_runtime.h>
#include <parperf.h>
#include <random>
#include <thread>
#include <vector>

// After the condition come the arguments of a printf that describes the case.
#define EXPECT(holds, ...)                                         \
    do {                                                           \
        if (!(holds)) {                                            \
            printf("%s:%d: not %s: ", __FILE__, __LINE__, #holds); \
            printf(__VA_ARGS__);                                   \
            printf("\n");                                          \
            exit(1);                                               \
        }                                                          \
    } while (0)
#define SUCCEEDS(call) EXPECT((int)(call) == 0, "a call failed")

inline bool large_wanted(int argc, char **argv)
{
    return argc > 1 && strcmp(argv[1], "large") == 0;
}

inline std::vector<float> random_floats(size_t count, unsigned seed)
{
    std::mt19937 generator(seed);
    std::uniform_real_distribution<float> uniform(-1, 1);
    std::vector<float> x(count);
    for (float &each : x)
        each = uniform(generator);
    return x;
}

// A copy on the GPU that starts `shift` elements past an aligned address, and
// ends where its allocation does.
template <typename T> struct on_gpu {
    T *start = nullptr, *data;
    size_t count;
    cudaStream_t stream;

    on_gpu(const std::vector<T> &from, size_t shift, cudaStream_t in = nullptr)
        : count(from.size()), stream(in)
    {
        SUCCEEDS(cudaMalloc(&start, (count + shift) * sizeof(T)));
        data = start + shift;
        SUCCEEDS(cudaMemcpyAsync(data, from.data(), count * sizeof(T),
                                 cudaMemcpyHostToDevice, stream));
    }
    on_gpu(const on_gpu &) = delete;
    ~on_gpu()
    {
        cudaFree(start);
    }

    // Waits for this stream alone.
    std::vector<T> fetch() const
    {
        std::vector<T> to(count);
        SUCCEEDS(cudaMemcpyAsync(to.data(), data, count * sizeof(T),
                                 cudaMemcpyDeviceToHost, stream));
        SUCCEEDS(cudaStreamSynchronize(stream));
        return to;
    }
};

// Working space of just the size asked for, at an odd address, full of rubbish.
struct odd_work {
    on_gpu<char> space;
    pp_gpu gpu;

    odd_work(size_t bytes, cudaStream_t stream)
        : space(std::vector<char>(bytes, -1), 1, stream), gpu{stream,
                                                              space.data, bytes}
    {
    }
};

// Runs test(stream, number) in two threads at once. Neither stream waits for the
// default one, so work that is put in the wrong stream is a race.
template <typename Test> void in_two_threads(Test test)
{
    auto each = [&](int number) {
        cudaStream_t stream;
        SUCCEEDS(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking));
        test(stream, number);
        SUCCEEDS(cudaStreamDestroy(stream));
    };
    std::thread first(each, 0), second(each, 1);
    first.join();
    second.join();
}
