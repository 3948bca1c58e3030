// Tangled from the chapter ceilings; edit that.
#include "parperf/core/call.cuh"
#include "parperf/peak/peak.h"

constexpr size_t BLOCK = 256;
constexpr int GPU_CHAINS = 8;

template <typename number>
static __global__ void multiply_adds(unsigned *tally, unsigned least, number a,
                                     number b, int steps)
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
    if (done >= least)
        tally[blockIdx.x * blockDim.x + threadIdx.x] = done;
}

pp_status pp_tally_multiply_adds(enum arithmetic type, size_t count,
                                 unsigned *tally)
{
    pp_call call = pp_begin(NULL);
    int device = 0, each = 0;
    auto threads = cudaDevAttrMaxThreadsPerMultiProcessor;
    if (count && pp_ok(&call, cudaGetDevice(&device)) &&
        pp_ok(&call, cudaDeviceGetAttribute(&each, threads, device))) {
        size_t resident = smaller(call.multiprocessors * each, TALLIES);
        // launch enough threads to fill the GPU
        size_t blocks =
            smaller(resident / BLOCK, tiles_in(count, BLOCK * GPU_CHAINS));
        int steps = (int)tiles_in(count, blocks * BLOCK * GPU_CHAINS);
        unsigned least = tally ? 0 : UINT32_MAX;
        if (type == FP32)
            pp_launch(&call, multiply_adds<float>, blocks, BLOCK, 0, tally,
                      least, 1, 1, steps);
        else if (type == FP64)
            pp_launch(&call, multiply_adds<double>, blocks, BLOCK, 0, tally,
                      least, 1, 1, steps);
        else
            pp_launch(&call, multiply_adds<unsigned>, blocks, BLOCK, 0, tally,
                      least, 1, 1, steps);
    }
    return pp_end(&call);
}
