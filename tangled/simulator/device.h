// Tangled from chapters/92-simulator.nw; edit that file.
// The functions that CUDA gives to kernels.
#pragma once
#include "simulator/vectors.h"
#include <math.h>
#include <string.h>

#define SIM_SHUFFLE(name, source)                                         \
    template <typename T>                                                 \
    UNWATCHED T name(unsigned mask, T value, int n, int width = warpSize) \
    {                                                                     \
        uint64_t bits = 0;                                                \
        memcpy(&bits, &value, sizeof value);                              \
        int me = (int)sim::lane(), first = me - me % width;               \
        int from = source;                                                \
        bits = sim::meet(mask, bits, false, CALLER).values[from];         \
        memcpy(&value, &bits, sizeof value);                              \
        return value;                                                     \
    }

SIM_SHUFFLE(__shfl_sync, first + (n & (width - 1)))
SIM_SHUFFLE(__shfl_up_sync, me - n >= first ? me - n : me)
SIM_SHUFFLE(__shfl_down_sync, me + n < first + width ? me + n : me)
SIM_SHUFFLE(__shfl_xor_sync, (me ^ n) < first + width ? me ^ n : me)

UNWATCHED inline unsigned sim_ballot(unsigned mask, bool vote, const void *from)
{
    const sim::Offers &offers = sim::meet(mask, vote, false, from);
    unsigned bits = 0;
    for (int i = 0; i < warpSize; i++)
        bits |= unsigned(offers.values[i] == 1) << i;
    return bits;
}

inline unsigned __ballot_sync(unsigned mask, int vote)
{
    return sim_ballot(mask, vote, CALLER);
}

// clang-format off
inline int __any_sync(unsigned m, int v) { return !!sim_ballot(m, v, CALLER); }
inline int __all_sync(unsigned m, int v) { return !sim_ballot(m, !v, CALLER); }
inline void __syncwarp(unsigned m = ~0U) { sim::meet(m, 0, true, CALLER); }
inline void __syncthreads() { sim::barrier(false, CALLER); }
inline int __syncthreads_count(int v) { return sim::barrier(v, CALLER); }
inline int __syncthreads_or(int v) { return !!sim::barrier(v, CALLER); }
inline int __syncthreads_and(int v) { return !sim::barrier(!v, CALLER); }
// clang-format on

#define SIM_ATOMIC(name, result, ...)                      \
    template <typename T>                                  \
    UNWATCHED T name(T *p, ##__VA_ARGS__, decltype(T()) v) \
    {                                                      \
        sim::begin_atomic(p, sizeof(T), CALLER);           \
        T old = *p;                                        \
        *p = result;                                       \
        sim::start_watching();                             \
        return old;                                        \
    }

SIM_ATOMIC(atomicAdd, old + v)
SIM_ATOMIC(atomicSub, old - v)
SIM_ATOMIC(atomicExch, v)
SIM_ATOMIC(atomicMin, v < old ? v : old)
SIM_ATOMIC(atomicMax, v > old ? v : old)
SIM_ATOMIC(atomicAnd, (old & v))
SIM_ATOMIC(atomicOr, old | v)
SIM_ATOMIC(atomicXor, old ^ v)
SIM_ATOMIC(atomicCAS, old == expected ? v : old, decltype(T()) expected)

// clang-format off
template <typename A, typename B> auto min(A a, B b) { return b < a ? b : a; }
template <typename A, typename B> auto max(A a, B b) { return a < b ? b : a; }
template <typename T> T __ldg(const T *p) { return *p; }
inline int __popc(unsigned x) { return __builtin_popcount(x); }
inline int __ffs(int x) { return __builtin_ffs(x); }
inline int __clz(int x) { return x ? __builtin_clz(x) : 32; }
inline float __fmul_rn(float a, float b) { return a * b; }
inline int __float_as_int(float x) { return __builtin_bit_cast(int, x); }
inline float __int_as_float(int x) { return __builtin_bit_cast(float, x); }
inline void __threadfence() {}
inline void __threadfence_block() {}
// clang-format on

inline unsigned __byte_perm(unsigned low, unsigned high, unsigned selector)
{
    uint64_t bytes = (uint64_t)high << 32 | low, result = 0;
    for (int i = 0; i < 4; i++)
        result |= (bytes >> 8 * (selector >> 4 * i & 7) & 255) << 8 * i;
    return (unsigned)result;
}

inline unsigned __dp4a(unsigned a, unsigned b, unsigned sum)
{
    for (int i = 0; i < 32; i += 8)
        sum += (a >> i & 255) * (b >> i & 255);
    return sum;
}

inline int __dp4a(int a, int b, int sum)
{
    for (int i = 0; i < 32; i += 8)
        sum += (int8_t)(a >> i) * (int8_t)(b >> i);
    return sum;
}
