// Tangled from the chapter tensor-gemm; edit that.
// Copies by the tensor memory accelerator.
#pragma once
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
static __device__ inline void copy_box(unsigned to, const CUtensorMap *map,
                                       int x, unsigned y, unsigned z,
                                       unsigned barrier)
{
    asm volatile("cp.async.bulk.tensor.3d.shared::cluster.global"
                 ".mbarrier::complete_tx::bytes [%0], [%1, {%2,%3,%4}], [%5];"
                 :: "r"(to), "l"(map), "r"(x), "r"(y), "r"(z), "r"(barrier)
                 : "memory");
}

static __device__ inline void copy_box(unsigned to, const CUtensorMap *map,
                                       int x, unsigned y, unsigned z,
                                       unsigned w, unsigned barrier)
{
    asm volatile("cp.async.bulk.tensor.4d.shared::cluster.global.mbarrier"
                 "::complete_tx::bytes [%0], [%1, {%2,%3,%4,%5}], [%6];"
                 :: "r"(to), "l"(map), "r"(x), "r"(y), "r"(z), "r"(w),
                    "r"(barrier) : "memory");
}

// Adjacent bytes need no map.
static __device__ inline void copy_bytes(unsigned to, const void *from,
                                         unsigned bytes, unsigned barrier)
{
    asm volatile("cp.async.bulk.shared::cluster.global"
                 ".mbarrier::complete_tx::bytes [%0], [%1], %2, [%3];"
                 :: "r"(to), "l"(from), "r"(bytes), "r"(barrier) : "memory");
}
// clang-format on
