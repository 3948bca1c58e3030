// Tangled from the chapter tensor-gemm; edit that.
// Moving four 8 by 8 matrices between a warp's registers and shared memory.
#pragma once

static __device__ inline uint4 load_matrices(const uint4 *piece)
{
    uint4 r;
    asm volatile("ldmatrix.sync.aligned.m8n8.x4.shared.b16 {%0,%1,%2,%3}, [%4];"
                 : "=r"(r.x), "=r"(r.y), "=r"(r.z), "=r"(r.w)
                 : "r"((unsigned)__cvta_generic_to_shared(piece))
                 : "memory");
    return r;
}

// clang-format off
static __device__ inline uint4 load_matrices_transposed(const uint4 *piece)
{
    uint4 r;
    asm volatile("ldmatrix.sync.aligned.m8n8.x4.trans.shared.b16"
                 "{%0,%1,%2,%3}, [%4];"
                 : "=r"(r.x), "=r"(r.y), "=r"(r.z), "=r"(r.w)
                 : "r"((unsigned)__cvta_generic_to_shared(piece)) : "memory");
    return r;
}

static __device__ inline void store_matrices(unsigned to, const unsigned *r)
{
    asm volatile("stmatrix.sync.aligned.m8n8.x4.shared.b16 [%0], {%1,%2,%3,%4};"
                 :: "r"(to), "r"(r[0]), "r"(r[1]), "r"(r[2]), "r"(r[3])
                 : "memory");
}
// clang-format on
