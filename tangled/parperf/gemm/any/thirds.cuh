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
