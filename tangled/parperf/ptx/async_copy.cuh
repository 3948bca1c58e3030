// Tangled from the chapter parperf; edit that.
// cp.async, as functions. Shared addresses are 32-bit numbers.
#pragma once

// clang-format off
template <int BYTES>
static __device__ inline void copy_async(unsigned to, const float *from,
                                         bool zeros)
{
    static_assert(BYTES == 4 || BYTES == 16);
#if __CUDA_ARCH__ >= 800
    if constexpr (BYTES == 4)
        asm volatile("{ .reg .pred p; setp.ne.u32 p, %2, 0;"
                     "cp.async.ca.shared.global [%0], [%1], 4, p; }"
                     :: "r"(to), "l"(from), "r"((int)zeros) : "memory");
    else
        asm volatile("{ .reg .pred p; setp.ne.u32 p, %2, 0;"
                     "cp.async.cg.shared.global [%0], [%1], 16, p; }"
                     :: "r"(to), "l"(from), "r"((int)zeros) : "memory");
#else
    for (int e = 0; e < BYTES / 4; e++)
        ((float *)__cvta_shared_to_generic(to))[e] =
            zeros ? 0 : __ldg(from + e);
#endif
}

// The form that is told how many bytes to read. The rest of the 16 are zeros.
static __device__ inline void copy_or_clear(uint4 *to, const uint4 *from,
                                            bool copy)
{
#if __CUDA_ARCH__ >= 800
    asm volatile("cp.async.cg.shared.global [%0], [%1], 16, %2;"
                 :: "r"((unsigned)__cvta_generic_to_shared(to)), "l"(from),
                    "r"(copy ? 16 : 0) : "memory");
#else
    *to = copy ? *from : uint4{};
#endif
}
// clang-format on
