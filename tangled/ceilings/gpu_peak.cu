// Tangled from chapters/01-ceilings.nw; edit that file.
#include "ceilings/peak.h"
#include "harness/launch.cuh"
#include <stdlib.h>

constexpr size_t BLOCK = 256;
constexpr int GPU_CHAINS = 8;

template <typename number>
__global__ void multiply_adds(unsigned *tally, number a, number b, int steps)
{
    number x[GPU_CHAINS];
    for (int c = 0; c < GPU_CHAINS; c++)
        x[c] = (number)c;
#pragma unroll 32
    for (int s = 0; s < steps; s++)
        for (int c = 0; c < GPU_CHAINS; c++)
            x[c] = x[c] * a + b;
    unsigned done = 0;
    for (int c = 0; c < GPU_CHAINS; c++)
        done += (unsigned)x[c] - c;
    tally[blockIdx.x * blockDim.x + threadIdx.x] = done;
}

static size_t most_blocks()
{
    const cudaDeviceProp &gpu = gpu_properties();
    return gpu.multiProcessorCount * (gpu.maxThreadsPerMultiProcessor / BLOCK);
}

static unsigned *tallies()
{
    static unsigned *all;
    if (!all) {
        all = (unsigned *)gpu_allocate(most_blocks() * BLOCK, sizeof *all);
        gpu_fill(all, 0, most_blocks() * BLOCK * sizeof *all);
    }
    return all;
}

void gpu_multiply_adds(enum arithmetic type, size_t count)
{
    // launch enough threads to fill the GPU
    size_t blocks = smaller(most_blocks(), tiles_in(count, BLOCK * GPU_CHAINS));
    int steps = (int)tiles_in(count, blocks * BLOCK * GPU_CHAINS);
    if (type == FP32)
        multiply_adds<float><<<blocks, BLOCK>>>(tallies(), 1, 1, steps);
    else if (type == FP64)
        multiply_adds<double><<<blocks, BLOCK>>>(tallies(), 1, 1, steps);
    else
        multiply_adds<unsigned><<<blocks, BLOCK>>>(tallies(), 1, 1, steps);
}

double gpu_multiply_adds_done(void)
{
    size_t count = most_blocks() * BLOCK;
    unsigned *copy = (unsigned *)allocate(count, sizeof(unsigned));
    gpu_download(copy, tallies(), count * sizeof(unsigned));
    gpu_fill(tallies(), 0, count * sizeof(unsigned));
    double done = 0;
    for (size_t i = 0; i < count; i++)
        done += copy[i];
    free(copy);
    return done;
}
