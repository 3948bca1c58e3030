// Tangled from the chapter machine; edit that.
#include "harness/launch.cuh"
#include "machine/job.h"
#include <cuda/atomic>

static __device__ uint32_t low_bit(uint32_t x)
{
    return x & 1;
}

static __device__ uint32_t low_bit(uint4 v)
{
    return v.x & v.y & v.z & v.w & 1;
}

static __global__ void chain(uint32_t *tally, size_t steps, float a)
{
    float x = 0;
#pragma unroll 64
    for (size_t step = 0; step < steps; step++)
        x = x * a + 1;
    tally[threadIdx.x] = (uint32_t)x;
}

static __global__ void linger(long long cycles)
{
    long long start = clock64();
    while (clock64() - start < cycles)
        __nanosleep(100);
}

template <int VALUES>
__global__ void __launch_bounds__(1024)
    juggle(uint32_t *tally, size_t steps, float a)
{
    float x[VALUES];
    for (int i = 0; i < VALUES; i++)
        x[i] = (float)(i + threadIdx.x);
#pragma unroll 1
    for (size_t step = 0; step < steps; step++)
#pragma unroll
        for (int i = 0; i < VALUES; i++)
            x[i] = x[i] * a + 1;
    uint32_t sum = 0;
    for (int i = 0; i < VALUES; i++)
        sum += (uint32_t)x[i] - (i + threadIdx.x);
    tally[threadIdx.x] = sum;
}

static __global__ void chase(uint32_t *tally, const uint32_t *table,
                             uint32_t at, size_t steps)
{
    // follow the trail
    for (size_t step = 0; step < steps; step++)
        at = table[at];
    *tally = at;
}

template <typename T> // a number of 4 bytes, or four of them
__global__ void stream(uint32_t *tally, const T *ones, size_t count,
                       size_t steps)
{
    size_t me = blockIdx.x * blockDim.x + threadIdx.x, at = me;
    uint32_t threads = gridDim.x * blockDim.x, sum = 0;
    for (size_t step = 0; step < steps; step++) {
        uint32_t one = low_bit(ones[at & (count - 1)]);
        at += (size_t)one * threads, sum += one;
    }
    tally[me] = sum;
}

template <cuda::thread_scope SCOPE>
__global__ void rally(uint32_t *count, uint32_t *turn, size_t steps)
{
    if (threadIdx.x % 32 != 0)
        return;
    uint32_t me = blockIdx.x + threadIdx.x / 32; // 0 or 1
    for (uint32_t step = me; step < steps; step += 2) {
        // wait for step, add to the count, and pass the turn
        cuda::atomic_ref<uint32_t, SCOPE> whose(*turn);
        while (whose.load(cuda::memory_order_acquire) != step)
            continue;
        *count += 1;
        whose.store(step + 1, cuda::memory_order_release);
    }
}

static __global__ void lay_trail(uint32_t *table, int bits)
{
    uint32_t at = (blockIdx.x * blockDim.x + threadIdx.x) * LINE;
    if (at < (1U << bits) / 4)
        table[at] = next_on_trail(at, bits);
}

void lay_gpu_trail(job *job, int bits)
{
    lay_trail<<<tiles_in(job->words / LINE, 256), 256>>>(job->gpu_table, bits);
}

double gpu_megahertz(void)
{
    int kilohertz = 0, device = 0;
    CUDA(cudaGetDevice(&device));
    CUDA(cudaDeviceGetAttribute(&kilohertz, cudaDevAttrClockRate, device));
    return kilohertz / 1e3;
}

extern "C" void gpu_chain(job *job)
{
    chain<<<1, knob("threads")>>>(job->gpu_tally, job->steps, 1);
}

extern "C" void gpu_linger(job *job)
{
    size_t bytes = 1024UL * knob("shared");
    allow_shared(linger, bytes);
    linger<<<knob("blocks") * gpu_multiprocessors(), 256, bytes>>>(
        (long long)job->steps);
}

extern "C" void gpu_juggle(job *job)
{
    static constexpr decltype(&juggle<16>) kernels[] = {
        juggle<16>, juggle<32>, juggle<48>, juggle<64>, juggle<80>, juggle<96>};
    if (knob("values") % 16)
        die(BAD_INPUT, "values must be a multiple of 16");
    auto kernel = kernels[knob("values") / 16 - 1];
    cudaFuncAttributes needs;
    CUDA(cudaFuncGetAttributes(&needs, kernel));
    job->registers = needs.numRegs, job->spilled = (int)needs.localSizeBytes;
    kernel<<<1, 1024>>>(job->gpu_tally, job->steps, 1);
}

extern "C" void gpu_chase(job *job)
{
    chase<<<1, 1>>>(job->gpu_tally, job->gpu_table, job->from, job->steps);
}

extern "C" void gpu_stream(job *job)
{
    size_t block = knob("warps") % 4 ? 32 : 128, blocks = job->tallies / block;
    if (knob("bytes") == 16)
        stream<<<blocks, block>>>(job->gpu_tally, (uint4 *)job->gpu_table,
                                  job->words / 4, job->steps);
    else if (knob("bytes") == 4)
        stream<<<blocks, block>>>(job->gpu_tally, job->gpu_table, job->words,
                                  job->steps);
    else
        die(BAD_INPUT, "bytes must be 4 or 16");
}

// The scopes are numbered from the narrowest.
extern "C" void gpu_rally(job *job)
{
    uint32_t *count = job->gpu_tally, *turn = job->gpu_turn;
    if (knob("scope") == 1)
        rally<cuda::thread_scope_block><<<1, 64>>>(count, turn, job->steps);
    else if (knob("scope") == 2)
        rally<cuda::thread_scope_device><<<2, 32>>>(count, turn, job->steps);
    else
        rally<cuda::thread_scope_system><<<2, 32>>>(count, turn, job->steps);
}
