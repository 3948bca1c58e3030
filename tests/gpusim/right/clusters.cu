// Blocks that use one another's shared memory.
// Needs CUDA 12.4.
#include "../cases.h"
#include <cooperative_groups.h>

namespace cg = cooperative_groups;

__global__ void __cluster_dims__(4) pass_round(int *out)
{
    __shared__ int mine[64];
    cg::cluster_group cluster = cg::this_cluster();
    mine[threadIdx.x] = 100 * blockIdx.x + threadIdx.x;
    cluster.sync();
    const int *next =
        cluster.map_shared_rank(mine, (cluster.block_rank() + 1) % 4);
    out[64 * blockIdx.x + threadIdx.x] = next[63 - threadIdx.x];
    cluster.sync();
}

CASE(neighbours_in_a_cluster)
{
    int *out = unwritten(12 * 64UL);
    pass_round<<<12, 64>>>(out);
    auto got = download(out, 12 * 64UL);
    for (int i = 0; i < 12 * 64; i++)
        EXPECT(got[i] == 100 * (i / 256 * 4 + (i / 64 + 1) % 4) + 63 - i % 64);
}

// Each block of a cluster keeps some of the bins.
__global__ void spread_histogram(const int *x, int *bins)
{
    extern __shared__ int some[];
    cg::cluster_group cluster = cg::this_cluster();
    int t = threadIdx.x, block = blockIdx.y * gridDim.x + blockIdx.x;
    some[t] = 0;
    cluster.sync();
    int v = x[32 * block + t];
    atomicAdd(cluster.map_shared_rank(some, v / 32) + v % 32, 1);
    cluster.sync();
    atomicAdd(bins + 32 * cluster.block_rank() + t, some[t]);
}

CASE(atomics_in_a_square_cluster)
{
    auto x = numbers(24 * 32);
    int *bins = zeroed(128);
    cudaLaunchAttribute size = {cudaLaunchAttributeClusterDimension};
    size.val.clusterDim = {2, 2, 1};
    cudaLaunchConfig_t config = {dim3(6, 4), dim3(32), 128, nullptr, &size, 1};
    OK(cudaLaunchKernelEx(&config, spread_histogram, upload(x), bins));
    std::vector<int> expected(128);
    for (int v : x)
        expected[v]++;
    EXPECT(download(bins, 128) == expected);
}

// Each block fetches half of a tile, for both.
__global__ void __cluster_dims__(2) share_tile(const int *in, int *out)
{
    __shared__ __align__(128) int tile[128];
    __shared__ uint64_t full;
    cg::cluster_group cluster = cg::this_cluster();
    unsigned barrier = __cvta_generic_to_shared(&full),
             half = 64 * cluster.block_rank();
    if (threadIdx.x == 0)
        asm volatile("mbarrier.init.shared.b64 [%0], 1; "
                     "fence.mbarrier_init.release.cluster;" ::"r"(barrier)
                     : "memory");
    int sum = 0;
    for (int round = 0; round < 3; round++) {
        cluster.sync();
        if (threadIdx.x == 0)
            asm volatile("mbarrier.arrive.expect_tx.shared.b64 _, [%2], 512;"
                         "cp.async.bulk.shared::cluster.global.mbarrier::"
                         "complete_tx::bytes"
                         ".multicast::cluster [%0], [%1], 256, [%2], %3;" ::"r"(
                             (unsigned)__cvta_generic_to_shared(tile + half)),
                         "l"(in + 128L * round + half), "r"(barrier),
                         "h"((uint16_t)3)
                         : "memory");
        for (int done = 0; !done;) // NOLINT(*-infinite-loop): asm sets it
            asm volatile("{.reg .pred p; mbarrier.try_wait.parity.shared.b64 "
                         "p, [%1], %2;"
                         "selp.b32 %0, 1, 0, p;}"
                         : "=r"(done)
                         : "r"(barrier), "r"(round % 2)
                         : "memory");
        sum += tile[threadIdx.x];
    }
    out[128 * blockIdx.x + threadIdx.x] = sum;
    cluster.sync();
}

CASE(multicast)
{
    auto x = numbers(3 * 128);
    int *out = unwritten(4 * 128UL);
    share_tile<<<4, 128>>>(upload(x), out);
    auto got = download(out, 4 * 128UL);
    for (int i = 0; i < 4 * 128; i++)
        EXPECT(got[i] == x[i % 128] + x[128 + i % 128] + x[256 + i % 128]);
}
