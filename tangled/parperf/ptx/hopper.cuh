// Tangled from the chapter tensor-gemm; edit that.
// Hopper's instructions, as functions. Shared addresses are 32-bit numbers.
#pragma once
#include "parperf/core/call.cuh"
#include "parperf/ptx/wgmma.cuh"
#include <cuda.h>

inline decltype(&cuTensorMapEncodeTiled) find_encoder() // or NULL
{
    const char *name = "cuTensorMapEncodeTiled";
    void *found = NULL;
#if CUDART_VERSION >= 12050
    cudaGetDriverEntryPointByVersion(name, &found, 12000, 0);
#else
    cudaGetDriverEntryPoint(name, &found, 0);
#endif
    return (decltype(&cuTensorMapEncodeTiled))found;
}

// clang-format off
static __device__ void expect_threads(unsigned barrier, unsigned count)
{
    asm volatile("mbarrier.init.shared::cta.b64 [%0], %1;"
                 :: "r"(barrier), "r"(count) : "memory");
}

static __device__ void arrive(unsigned barrier)
{
    asm volatile("mbarrier.arrive.shared::cta.b64 _, [%0];"
                 :: "r"(barrier) : "memory");
}

static __device__ void arrive_and_expect(unsigned barrier, unsigned bytes)
{
    asm volatile("mbarrier.arrive.expect_tx.shared::cta.b64 _, [%0], %1;"
                 :: "r"(barrier), "r"(bytes) : "memory");
}

static __device__ void wait(unsigned barrier, unsigned phase)
{
    unsigned done = 0;
    while (!done) // NOLINT(bugprone-infinite-loop): the instruction sets it
        asm volatile("{ .reg .pred p;"
                     "mbarrier.try_wait.parity.shared::cta.b64 p, [%1], %2;"
                     "selp.u32 %0, 1, 0, p; }"
                     : "=r"(done) : "r"(barrier), "r"(phase) : "memory");
}

static __device__ void copy_box(unsigned to, const CUtensorMap *map,
                                unsigned line, int slab, unsigned barrier)
{
    asm volatile("cp.async.bulk.tensor.3d.shared::cluster.global"
                 ".mbarrier::complete_tx::bytes [%0], [%1, {%2,%3,%4}], [%5];"
                 :: "r"(to), "l"(map), "r"(0), "r"(line), "r"(slab),
                    "r"(barrier) : "memory");
}

template <int ADD> __device__ void wgmma(float (&d)[64], uint64_t a, uint64_t b)
{
    asm volatile("wgmma.mma_async.sync.aligned.m64n128k16.f32.f16.f16 {"
                 TEN() TEN(1) TEN(2) TEN(3) TEN(4) TEN(5) "%60,%61,%62,%63},"
                 "%64, %65, %66, 1, 1, 0, 0;"
                 : SIXTEEN(0), SIXTEEN(16), SIXTEEN(32), SIXTEEN(48)
                 : "l"(a), "l"(b), "n"(ADD));
}

template <int ADD> __device__ void wgmma(float (&d)[32], uint64_t a, uint64_t b)
{
    asm volatile("wgmma.mma_async.sync.aligned.m64n64k16.f32.f16.f16 {"
                 TEN() TEN(1) TEN(2) "%30,%31}, %32, %33, %34, 1, 1, 0, 0;"
                 : SIXTEEN(0), SIXTEEN(16) : "l"(a), "l"(b), "n"(ADD));
}
