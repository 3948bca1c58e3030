// Tangled from the chapter flash-attention; edit that.
// The forms of Hopper's instructions that attention adds to hopper.cuh.
#pragma once
#include "parperf/ptx/hopper.cuh"

static __device__ inline void commit_products()
{
    asm volatile("wgmma.commit_group.sync.aligned;" ::: "memory");
}

// Waits until only the last GROUPS that were committed are still running.
template <int GROUPS, int N> __device__ void await_all_but(float (&sums)[N])
{
    asm volatile("wgmma.wait_group.sync.aligned %0;" ::"n"(GROUPS) : "memory");
    pin(sums);
}

template <int PARTS, int N> __device__ void pin_weights(unsigned (&p)[PARTS][N])
{
    for (auto &part : p)
        for (unsigned &pair : part)
            asm volatile("" : "+r"(pair)::"memory");
}

// clang-format off
static __device__ void copy_slab(unsigned to, const CUtensorMap *map, int term,
                                 unsigned line, unsigned plane, unsigned full)
{
    asm volatile("cp.async.bulk.tensor.3d.shared::cluster.global"
                 ".mbarrier::complete_tx::bytes [%0], [%1, {%2,%3,%4}], [%5];"
                 :: "r"(to), "l"(map), "r"(term), "r"(line), "r"(plane),
                    "r"(full) : "memory");
}

#define TURNED(n) "wgmma.mma_async.sync.aligned.m64n" #n "k16.f32.f16.f16 {"
#define WEIGHTS "r"(a[0]), "r"(a[1]), "r"(a[2]), "r"(a[3]), "l"(b), "n"(ADD)

template <int ADD>
__device__ void wgmma_turned(float (&d)[32], const unsigned *a, uint64_t b)
{
    asm volatile(TURNED(64) TEN() TEN(1) TEN(2)
                 "%30,%31}, {%32,%33,%34,%35}, %36, %37, 1, 1, 1;"
                 : SIXTEEN(0), SIXTEEN(16) : WEIGHTS);
}

template <int ADD>
__device__ void wgmma_turned(float (&d)[64], const unsigned *a, uint64_t b)
{
    asm volatile(TURNED(128) TEN() TEN(1) TEN(2) TEN(3) TEN(4) TEN(5)
                 "%60,%61,%62,%63}, {%64,%65,%66,%67}, %68, %69, 1, 1, 1;"
                 : SIXTEEN(0), SIXTEEN(16), SIXTEEN(32), SIXTEEN(48) : WEIGHTS);
}

template <int ADD>
__device__ void wgmma_turned(float (&d)[128], const unsigned *a, uint64_t b)
{
    asm volatile(TURNED(256) TEN() TEN(1) TEN(2) TEN(3) TEN(4) TEN(5) TEN(6)
                 TEN(7) TEN(8) TEN(9) TEN(10) TEN(11)
                 "%120,%121,%122,%123,%124,%125,%126,%127},"
                 "{%128,%129,%130,%131}, %132, %133, 1, 1, 1;"
                 : SIXTEEN(0), SIXTEEN(16), SIXTEEN(32), SIXTEEN(48),
                   SIXTEEN(64), SIXTEEN(80), SIXTEEN(96), SIXTEEN(112)
                 : WEIGHTS);
}
