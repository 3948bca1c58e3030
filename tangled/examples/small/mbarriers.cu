// Tangled from the chapter tensor-gemm; edit that.
// A producer and a consumer, kept in step by mbarriers.
// Needs CUDA 12.0, and sm_90.
#include "trying.cuh"

static __device__ unsigned address(const void *shared)
{
    return __cvta_generic_to_shared(shared);
}

// clang-format off
static __device__ void set_up(uint64_t *barrier, unsigned arrivals)
{
    asm volatile("mbarrier.init.shared::cta.b64 [%0], %1;"
                 "fence.mbarrier_init.release.cluster;"
                 :: "r"(address(barrier)), "r"(arrivals) : "memory");
}

static __device__ void arrive(uint64_t *barrier)
{
    asm volatile("mbarrier.arrive.shared::cta.b64 _, [%0];"
                 :: "r"(address(barrier)) : "memory");
}

static __device__ void arrive_and_expect(uint64_t *barrier, unsigned bytes)
{
    asm volatile("mbarrier.arrive.expect_tx.shared::cta.b64 _, [%0], %1;"
                 :: "r"(address(barrier)), "r"(bytes) : "memory");
}

static __device__ void start_copy(float *to, const float *from, unsigned bytes,
                                  uint64_t *barrier)
{
    asm volatile("cp.async.bulk.shared::cluster.global"
                 ".mbarrier::complete_tx::bytes [%0], [%1], %2, [%3];"
                 :: "r"(address(to)), "l"(from), "r"(bytes),
                    "r"(address(barrier)) : "memory");
}

static __device__ void wait(uint64_t *barrier, unsigned parity)
{
    asm volatile("{ .reg .pred done;\n"
                 "again: mbarrier.try_wait.parity.shared::cta.b64 "
                 "done, [%0], %1;\n"
                 "@!done bra again; }"
                 :: "r"(address(barrier)), "r"(parity) : "memory");
}
// clang-format on

constexpr unsigned STAGES = 2, FLOATS = 256, BYTES = 4 * FLOATS;

__global__ void add_up(float *sums, const float *x, unsigned steps)
{
    __shared__ __align__(16) float ring[STAGES][FLOATS];
    __shared__ uint64_t full[STAGES], empty[STAGES];
    for (unsigned s = 0; s < STAGES && threadIdx.x == 0; s++)
        set_up(&full[s], 1), set_up(&empty[s], 32); // the arrivals to expect
    __syncthreads();
    float sum = 0;
    for (unsigned step = 0; step < steps; step++, x += FLOATS) {
        unsigned s = step % STAGES, lap = step / STAGES % 2;
        if (threadIdx.x == 32) { // the producer
            wait(&empty[s], lap ^ 1);
            arrive_and_expect(&full[s], BYTES);
            start_copy(ring[s], x, BYTES, &full[s]);
        } else if (threadIdx.x < 32) { // the consumer
            wait(&full[s], lap);
            for (unsigned e = threadIdx.x; e < FLOATS; e += 32)
                sum += ring[s][e];
            arrive(&empty[s]);
        }
    }
    if (threadIdx.x < 32)
        sums[threadIdx.x] = sum;
}

int main()
{
    unsigned steps = 7;
    auto x = random_numbers<float>((size_t)steps * FLOATS);
    float *sums = zeros_on_gpu(32);
    add_up<<<1, 64>>>(sums, to_gpu(x), steps);
    std::vector<double> due(32);
    for (size_t e = 0; e < x.size(); e++)
        due[e % 32] += x[e];
    return compare(sums, due, 1e-6);
}
