// Tangled from the chapter masked-matmul; edit that.
// Hopper's instruction wgmma, as functions: d = a b, or d += a b if ADD.
#pragma once
#include <stdint.h>

enum element { F16, BF16 };
enum { TRANSPOSED = 1 }; // a layout of the second operand

#define TEN(n)                                                            \
    "%" #n "0,%" #n "1,%" #n "2,%" #n "3,%" #n "4,%" #n "5,%" #n "6,%" #n \
    "7,%" #n "8,%" #n "9,"
#define FOUR(i) "+f"(d[i]), "+f"(d[(i) + 1]), "+f"(d[(i) + 2]), "+f"(d[(i) + 3])
#define SIXTEEN(i) FOUR(i), FOUR((i) + 4), FOUR((i) + 8), FOUR((i) + 12)

template <int N> __device__ void pin(float (&sums)[N])
{
    for (float &sum : sums)
        asm volatile("" : "+f"(sum)::"memory");
}

template <int N> __device__ void begin_products(float (&sums)[N])
{
    pin(sums);
    asm volatile("wgmma.fence.sync.aligned;" ::: "memory");
}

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

template <int N> __device__ void await_products(float (&sums)[N])
{
    commit_products();
    await_all_but<0>(sums);
}

template <int PARTS, int N> __device__ void pin(unsigned (&a)[PARTS][N])
{
    for (auto &part : a)
        for (unsigned &pair : part)
            asm volatile("" : "+r"(pair)::"memory");
}

// Lets wgmma and the TMA see what this thread has stored in shared memory.
static __device__ inline void publish_to_async_proxy()
{
    asm volatile("fence.proxy.async.shared::cta;" ::: "memory");
}

// clang-format off
#define WGMMA_OF(n, type) \
    "wgmma.mma_async.sync.aligned.m64n" #n "k16.f32." type "." type " {"
#define WGMMA(n, ...)                                  \
    if constexpr (E == BF16)                           \
        asm volatile(WGMMA_OF(n, "bf16") __VA_ARGS__); \
    else                                               \
        asm volatile(WGMMA_OF(n, "f16") __VA_ARGS__);

template <element E, int ADD, int B_LAYOUT = 0>
__device__ void wgmma(float (&d)[96], const unsigned *a, uint64_t b)
{
    WGMMA(192, TEN() TEN(1) TEN(2) TEN(3) TEN(4) TEN(5) TEN(6) TEN(7) TEN(8)
          "%90,%91,%92,%93,%94,%95}, {%96,%97,%98,%99}, %100, %101, 1,1, %102;"
          : SIXTEEN(0), SIXTEEN(16), SIXTEEN(32), SIXTEEN(48), SIXTEEN(64),
            SIXTEEN(80)
          : "r"(a[0]), "r"(a[1]), "r"(a[2]), "r"(a[3]), "l"(b), "n"(ADD),
            "n"(B_LAYOUT))
}

#define A_AND_B \
    "r"(a[0]), "r"(a[1]), "r"(a[2]), "r"(a[3]), "l"(b), "n"(ADD), "n"(B_LAYOUT)

template <element E, int ADD, int B_LAYOUT = 0>
__device__ void wgmma(float (&d)[16], const unsigned *a, uint64_t b)
{
    WGMMA(32, TEN() "%10,%11,%12,%13,%14,%15},"
          "{%16,%17,%18,%19}, %20, %21, 1, 1, %22;" : SIXTEEN(0) : A_AND_B)
}

template <element E, int ADD, int B_LAYOUT = 0>
__device__ void wgmma(float (&d)[32], const unsigned *a, uint64_t b)
{
    WGMMA(64, TEN() TEN(1) TEN(2)
          "%30,%31}, {%32,%33,%34,%35}, %36, %37, 1, 1, %38;"
          : SIXTEEN(0), SIXTEEN(16) : A_AND_B)
}

template <element E, int ADD, int B_LAYOUT = 0>
__device__ void wgmma(float (&d)[64], const unsigned *a, uint64_t b)
{
    WGMMA(128, TEN() TEN(1) TEN(2) TEN(3) TEN(4) TEN(5)
          "%60,%61,%62,%63}, {%64,%65,%66,%67}, %68, %69, 1, 1, %70;"
          : SIXTEEN(0), SIXTEEN(16), SIXTEEN(32), SIXTEEN(48) : A_AND_B)
}

template <element E, int ADD, int B_LAYOUT = 0>
__device__ void wgmma(float (&d)[128], const unsigned *a, uint64_t b)
{
    WGMMA(256, TEN() TEN(1) TEN(2) TEN(3) TEN(4) TEN(5) TEN(6) TEN(7) TEN(8)
          TEN(9) TEN(10) TEN(11) "%120,%121,%122,%123,%124,%125,%126,%127},"
          "{%128,%129,%130,%131}, %132, %133, 1, 1, %134;"
          : SIXTEEN(0), SIXTEEN(16), SIXTEEN(32), SIXTEEN(48), SIXTEEN(64),
            SIXTEEN(80), SIXTEEN(96), SIXTEEN(112)
          : A_AND_B)
}

template <element E, int ADD>
__device__ void wgmma(float (&d)[32], uint64_t a, uint64_t b)
{
    WGMMA(64, TEN() TEN(1) TEN(2) "%30,%31}, %32, %33, %34, 1, 1, 0, 0;"
          : SIXTEEN(0), SIXTEEN(16) : "l"(a), "l"(b), "n"(ADD))
}

template <element E, int ADD>
__device__ void wgmma(float (&d)[64], uint64_t a, uint64_t b)
{
    WGMMA(128, TEN() TEN(1) TEN(2) TEN(3) TEN(4) TEN(5)
          "%60,%61,%62,%63}, %64, %65, %66, 1, 1, 0, 0;"
          : SIXTEEN(0), SIXTEEN(16), SIXTEEN(32), SIXTEEN(48)
          : "l"(a), "l"(b), "n"(ADD))
}
// clang-format on
