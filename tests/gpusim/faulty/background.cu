// Faults in Hopper's work in the background, and in clusters.
// Needs CUDA 12.4.
#include "../cases.h"
#include <cooperative_groups.h>

namespace cg = cooperative_groups;
enum Fault { UNFENCED, EARLY_FENCE, EARLY_SUM, NEW_OPERAND, EARLY_TILE };

// clang-format off
template <Fault fault> __global__ void product(float *out)
{
    __shared__ __align__(128) unsigned b[128];
    uint64_t tile = (__cvta_generic_to_shared(b) & 0x3ffff) >> 4 | 8 << 16;
    unsigned a = 0x3c003c00 + threadIdx.x;
    float d[4] = {};
    if (fault == EARLY_FENCE)
        asm volatile("fence.proxy.async;" ::: "memory");
    b[threadIdx.x] = a; // blames no_proxy_fence, proxy_fence_too_soon
    if (fault > EARLY_FENCE)
        asm volatile("fence.proxy.async;" ::: "memory");
    __syncthreads();
#define START "wgmma.fence.sync.aligned;"                                     \
    "wgmma.mma_async.sync.aligned.m64n8k16.f32.f16.f16 {%0, %1, %2, %3},"     \
    "{%4, %4, %4, %4}, %5, 1, 1, 1, 0; wgmma.commit_group.sync.aligned;"
#define OPERANDS : "+f"(d[0]), "+f"(d[1]), "+f"(d[2]), "+f"(d[3]), "+r"(a) \
                 : "l"(tile) : "memory"
    if (fault == NEW_OPERAND) // in C++, the new value would get a new register
        asm volatile(START "add.u32 %4, %4, 1;" OPERANDS); // blames operand_changed
    else
        asm volatile(START OPERANDS);
    if (fault == EARLY_SUM)
        asm volatile("wgmma.wait_group.sync.aligned 1;" : "+f"(d[0]));
    if (fault == EARLY_SUM)
        out[128 + threadIdx.x] = d[0]; // blames one_group_left
    if (fault == EARLY_TILE)
        b[threadIdx.x] = 0; // blames tile_changed
    asm volatile("wgmma.wait_group.sync.aligned 0;"
        : "+f"(d[0]), "+f"(d[1]), "+f"(d[2]), "+f"(d[3]), "+r"(a) :: "memory");
    out[threadIdx.x] = d[0] + d[3] + (float)a + (float)b[threadIdx.x];
}
// clang-format on

template <Fault fault> void multiply()
{
    float *out = zeroed<float>(256);
    product<fault><<<1, 128>>>(out);
    show(out, 128);
}

// reports: fence.proxy.async
CASE(no_proxy_fence)
{
    multiply<UNFENCED>();
}

// reports: fence.proxy.async
CASE(proxy_fence_too_soon)
{
    multiply<EARLY_FENCE>();
}

// reports: a sum of the asynchronous wgmma
CASE(one_group_left)
{
    multiply<EARLY_SUM>();
}

// reports: an operand of the asynchronous wgmma
CASE(operand_changed)
{
    multiply<NEW_OPERAND>();
}

// reports: may still be reading
CASE(tile_changed)
{
    multiply<EARLY_TILE>();
}

__global__ void save(int *out, int *sum, bool waits)
{
    __shared__ __align__(128) int tile[4];
    tile[0] = tile[1] = tile[2] = tile[3] = 7;
    asm volatile("fence.proxy.async; "
                 "cp.async.bulk.global.shared::cta.bulk_group [%0], [%1], 16;"
                 "cp.async.bulk.commit_group;" ::"l"(out),
                 "r"((unsigned)__cvta_generic_to_shared(tile))
                 : "memory");
    if (waits)
        asm volatile("cp.async.bulk.wait_group.read 0;" ::: "memory");
    *(volatile int *)tile = 8; // blames source_reused
    *sum = out[2];             // blames read_back_early
}

// reports: may still be reading
CASE(source_reused)
{
    save<<<1, 1>>>(zeroed(4), zeroed(1), false);
    cudaDeviceSynchronize();
}

// reports: without .read
CASE(read_back_early)
{
    save<<<1, 1>>>(zeroed(4), zeroed(1), true);
    cudaDeviceSynchronize();
}

__global__ void __cluster_dims__(2) swap(int *out, bool meets)
{
    __shared__ int mine;
    cg::cluster_group cluster = cg::this_cluster();
    mine = blockIdx.x; // blames block_barrier_only
    meets ? cluster.sync() : __syncthreads();
    const int *other = cluster.map_shared_rank(&mine, 1 - cluster.block_rank());
    out[blockIdx.x] = *other; // blames block_barrier_only, owner_has_gone
    if (!meets)
        cluster.sync();
}

// reports: cluster.sync() between
CASE(block_barrier_only)
{
    swap<<<2, 1>>>(zeroed(2), false);
    cudaDeviceSynchronize();
}

// reports: may have ended
CASE(owner_has_gone)
{
    swap<<<2, 1>>>(zeroed(2), true);
    cudaDeviceSynchronize();
}

// reports: no multiple of the cluster
CASE(uneven_clusters)
{
    swap<<<3, 1>>>(zeroed(3), true); // blames uneven_clusters
    cudaDeviceSynchronize();
}
