// Tangled from the chapter any-shape; edit that.
// A float as three bfloat16s, and their products on Hopper.
#pragma once
#include "parperf/gemm/tensor/epilogue.cuh"
#include "parperf/ptx/wgmma.cuh"
#include <cuda_bf16.h>
#include <type_traits>

enum { HIGH, MIDDLE, LOW };
constexpr float LIFT = 0x1p16F;

static __device__ inline void cut_in_three(float x, float y, unsigned &high,
                                           unsigned &middle, unsigned &low)
{
    auto take = [&] { // rounds both, and leaves the remainders
        __nv_bfloat162 rounded = __floats2bfloat162_rn(x, y);
        unsigned bits;
        memcpy(&bits, (void *)&rounded, sizeof bits);
        x -= __uint_as_float(bits << 16);
        y -= __uint_as_float(bits & 0xffff0000);
        return bits;
    };
    x *= LIFT, y *= LIFT;
    high = take(), middle = take(), low = take();
}

template <typename Multiply> __device__ void six_products(Multiply multiply)
{
    multiply(std::false_type(), LOW, HIGH); // starts a fresh sum
    multiply(std::true_type(), HIGH, LOW);
    multiply(std::true_type(), MIDDLE, MIDDLE);
    multiply(std::true_type(), MIDDLE, HIGH);
    multiply(std::true_type(), HIGH, MIDDLE);
    multiply(std::true_type(), HIGH, HIGH);
}

template <int SUMS>
__device__ void settle(float (&sums)[SUMS], const factor &a, const factor &b,
                       unsigned i, unsigned j, unsigned first, unsigned end)
{
    float zero = 0;
    for (float &sum : sums)
        sum *= 1 / (LIFT * LIFT), zero += 0 * sum;
    if (zero == 0)
        return;
    for (float &sum : sums)
        sum = 0;
    for (unsigned k = first; k < end; k++)
#pragma unroll
        for (int e = 0; e < SUMS; e++)
            sums[e] += *a.at(min(i + row_of(e), a.lines - 1), k) *
                       *b.at(min(j + column_of(e), b.lines - 1), k);
}

// clang-format off
#define WGMMA(n) "wgmma.mma_async.sync.aligned.m64n" #n "k16.f32.bf16.bf16 {"
#define OPERANDS "r"(a[0]), "r"(a[1]), "r"(a[2]), "r"(a[3]), "l"(b), "n"(ADD)

template <int ADD>
__device__ void wgmma_thirds(float (&d)[64], uint64_t a, uint64_t b)
{
    asm volatile(WGMMA(128) TEN() TEN(1) TEN(2) TEN(3) TEN(4) TEN(5)
                 "%60,%61,%62,%63}, %64, %65, %66, 1, 1, 0, 0;"
                 : SIXTEEN(0), SIXTEEN(16), SIXTEEN(32), SIXTEEN(48)
                 : "l"(a), "l"(b), "n"(ADD));
}

template <int ADD>
__device__ void wgmma_thirds(float (&d)[64], const unsigned *a, uint64_t b)
{
    asm volatile(WGMMA(128) TEN() TEN(1) TEN(2) TEN(3) TEN(4) TEN(5)
                 "%60,%61,%62,%63}, {%64,%65,%66,%67}, %68, %69, 1, 1, 0;"
                 : SIXTEEN(0), SIXTEEN(16), SIXTEEN(32), SIXTEEN(48)
                 : OPERANDS);
}

template <int ADD>
__device__ void wgmma_thirds(float (&d)[32], const unsigned *a, uint64_t b)
{
    asm volatile(WGMMA(64) TEN() TEN(1) TEN(2)
                 "%30,%31}, {%32,%33,%34,%35}, %36, %37, 1, 1, 0;"
                 : SIXTEEN(0), SIXTEEN(16) : OPERANDS);
}

template <int ADD>
__device__ void wgmma_thirds(float (&d)[16], const unsigned *a, uint64_t b)
{
    asm volatile(WGMMA(32) TEN() "%10,%11,%12,%13,%14,%15},"
                 "{%16,%17,%18,%19}, %20, %21, 1, 1, 0;"
                 : SIXTEEN(0) : OPERANDS);
}
