// Tangled from the chapter estimates; edit that.
#include "estimates/job.h"
#include "harness/launch.cuh"

constexpr int BLOCK = 256;

static __global__ void nothing() {}

// The warp's or the lane's n'th place in 2^bits words. With a run of 32 the
// lanes are neighbours, and with a run of 1 each goes its own way.
static __device__ unsigned place(unsigned n, int bits, unsigned run)
{
    unsigned thread = blockIdx.x * blockDim.x + threadIdx.x;
    unsigned x = ((thread & -run) + n * gridDim.x * blockDim.x) * 0x9e3779b1U;
    x = (x ^ x >> 15) * 0x85ebca6bU;
    return ((x >> (32 - bits) & -run) + (thread & (run - 1)));
}

enum action { LOAD, STORE, ADD_FLOAT, ADD_INT, SHARED_FLOAT, SHARED_INT };

static __device__ float past_l1(const float *word)
{
    float x;
    asm("ld.global.cg.f32 %0, [%1];" : "=f"(x) : "l"(word));
    return x;
}

template <action HOW>
__global__ void touch(float *x, int bits, unsigned run, unsigned turns)
{
    __shared__ float bins[1024]; // never read, so they need not be cleared
    float sum = 0;
#pragma unroll 8
    for (unsigned n = 0; n < turns; n++) {
        unsigned at = place(n, bits, run);
        float *word = HOW >= SHARED_FLOAT ? bins + at % 1024 : x + at;
        if (HOW == LOAD)
            sum += past_l1(word);
        else if (HOW == STORE)
            *word = 0;
        else if (HOW == ADD_FLOAT || HOW == SHARED_FLOAT)
            atomicAdd(word, (float)turns);
        else
            atomicAdd((unsigned *)word, turns);
    }
    if (sum < 0) // never, but the compiler cannot know
        *x = sum;
}

enum step { MULTIPLY_ADD, DOUBLES, POWER, SHUFFLE, SHARED, BARRIER, GLOBAL };

template <step KIND> __global__ void chain(unsigned *zeros, int bits, int links)
{
    __shared__ unsigned own[BLOCK];
    own[threadIdx.x] = zeros[threadIdx.x];
    unsigned at = zeros[threadIdx.x], mask = (1U << bits) - 1;
    float f = (float)at;
    double d = at;
#pragma unroll 32
    for (int n = 0; n < links; n++)
        switch (KIND) {
        case MULTIPLY_ADD: f = f * f + f; break;
        case DOUBLES: d = d * d + d; break;
        case POWER: asm("tanh.approx.f32 %0, %0;" : "+f"(f)); break;
        case SHUFFLE: at = __shfl_xor_sync(~0U, at, 1); break;
        case SHARED: at = *(volatile unsigned *)((char *)own + at); break;
        case BARRIER: __barrier_sync(0); break;
        case GLOBAL: at = (5 * at + 32 + zeros[at]) & mask; break;
        }
    if (f + d + at == 3)
        *zeros = 1;
}

static int table_bits()
{
    if (1UL << knob("bits") > largest_table())
        skip_rung("the table has only %zu words", largest_table());
    return knob("bits");
}

template <action HOW> static void accesses(const job *job)
{
    unsigned turns = 64, run = knob("run");
    size_t blocks = tiles_in(job->operations, (size_t)turns * BLOCK);
    touch<HOW>
        <<<blocks, BLOCK>>>((float *)job->gpu_zeros, table_bits(), run, turns);
}

template <step KIND> static void links(const job *job, int bits = 0)
{
    int threads = KIND == BARRIER ? BLOCK : KIND == SHUFFLE ? 32 : 1;
    chain<KIND><<<1, threads>>>(job->gpu_zeros, bits, (int)job->operations);
}

// clang-format off
extern "C" void gpu_loads(job *j) { accesses<LOAD>(j); }
extern "C" void gpu_stores(job *j) { accesses<STORE>(j); }
extern "C" void gpu_float_atomics(job *j) { accesses<ADD_FLOAT>(j); }
extern "C" void gpu_int_atomics(job *j) { accesses<ADD_INT>(j); }
extern "C" void gpu_shared_floats(job *j) { accesses<SHARED_FLOAT>(j); }
extern "C" void gpu_shared_ints(job *j) { accesses<SHARED_INT>(j); }
extern "C" void gpu_float_chain(job *j) { links<MULTIPLY_ADD>(j); }
extern "C" void gpu_double_chain(job *j) { links<DOUBLES>(j); }
extern "C" void gpu_special_chain(job *j) { links<POWER>(j); }
extern "C" void gpu_shuffle_chain(job *j) { links<SHUFFLE>(j); }
extern "C" void gpu_shared_chain(job *j) { links<SHARED>(j); }
extern "C" void gpu_barrier_chain(job *j) { links<BARRIER>(j); }
extern "C" void gpu_load_chain(job *j) { links<GLOBAL>(j, table_bits()); }
// clang-format on

extern "C" void gpu_blocks(struct job *job)
{
    nothing<<<job->operations, knob("threads")>>>();
}

// This one also records what is needed to turn seconds into cycles.
extern "C" void gpu_launches(struct job *job)
{
    auto ask = [](cudaDeviceAttr which) {
        int answer = 0;
        CUDA(cudaDeviceGetAttribute(&answer, which, 0));
        return (double)answer;
    };
    static const double hertz = 1e3 * ask(cudaDevAttrClockRate);
    static const double bus = 2e3 * ask(cudaDevAttrMemoryClockRate) *
                              ask(cudaDevAttrGlobalMemoryBusWidth) / 8;
    note_library("%d SMs, %.0f Hz, %.0f B/s", gpu_multiprocessors(), hertz,
                 bus);
    for (size_t n = 0; n < smaller(job->operations, 1000); n++)
        nothing<<<1, 32>>>();
}
