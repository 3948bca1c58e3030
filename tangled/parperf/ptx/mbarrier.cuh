// Tangled from the chapter tensor-gemm; edit that.
// Barriers in shared memory, which count arrivals and bytes.
#pragma once

// clang-format off
static __device__ inline void expect_threads(unsigned barrier, unsigned count)
{
    asm volatile("mbarrier.init.shared::cta.b64 [%0], %1;"
                 :: "r"(barrier), "r"(count) : "memory");
}

// Lets the TMA see the barriers that this thread has set up.
static __device__ inline void publish_barriers()
{
    asm volatile("fence.mbarrier_init.release.cluster;" ::: "memory");
}

static __device__ inline void arrive(unsigned barrier)
{
    asm volatile("mbarrier.arrive.shared::cta.b64 _, [%0];"
                 :: "r"(barrier) : "memory");
}

static __device__ inline void arrive_and_expect(unsigned barrier,
                                                unsigned bytes)
{
    asm volatile("mbarrier.arrive.expect_tx.shared::cta.b64 _, [%0], %1;"
                 :: "r"(barrier), "r"(bytes) : "memory");
}

// The thread's arrival is made for it, when its cp.async copies have landed.
static __device__ inline void arrive_after_copies(unsigned barrier)
{
    asm volatile("cp.async.mbarrier.arrive.noinc.shared::cta.b64 [%0];"
                 :: "r"(barrier) : "memory");
}

static __device__ inline void wait(unsigned barrier, unsigned phase)
{
    unsigned done = 0;
    while (!done) // NOLINT(bugprone-infinite-loop): the instruction sets it
        asm volatile("{ .reg .pred p;"
                     "mbarrier.try_wait.parity.shared::cta.b64 p, [%1], %2;"
                     "selp.u32 %0, 1, 0, p; }"
                     : "=r"(done) : "r"(barrier), "r"(phase) : "memory");
}
// clang-format on
