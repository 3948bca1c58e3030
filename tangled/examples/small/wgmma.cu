// Tangled from the chapter masked-matmul; edit that.
// One instruction of Hopper's tensor cores. Needs CUDA 12.0, and sm_90a.
#include "trying.cuh"
#include <cuda_bf16.h>

using bf16 = __nv_bfloat16;

// One block of 128 threads. a is 64 by 16, and b is 16 by 16.
__global__ void one_product(float *c, const bf16 *a, const bf16 *b)
{
    __shared__ __align__(128) bf16 cores[2][2][8][8];
    for (unsigned e = threadIdx.x; e < 16 * 16; e += 128) {
        unsigned k = e / 16, j = e % 16;
        cores[j / 8][k / 8][j % 8][k % 8] = b[e];
    }
    asm volatile("fence.proxy.async.shared::cta;" ::: "memory");
    __syncthreads();
    uint64_t descriptor =
        __cvta_generic_to_shared(cores) / 16 | 8UL << 16 | 16UL << 32;

    unsigned row = threadIdx.x / 32 * 16 + threadIdx.x % 32 / 4,
             t = threadIdx.x % 4;
    const unsigned *pairs =
        (const unsigned *)a + (8 * row + t); // eight in a row
    unsigned x[4] = {pairs[0], pairs[64], pairs[4], pairs[68]};
    float d[8] = {};
    asm volatile(
        "wgmma.fence.sync.aligned;\n"
        "wgmma.mma_async.sync.aligned.m64n16k16.f32.bf16.bf16\n"
        "  {%0,%1,%2,%3,%4,%5,%6,%7}, {%8,%9,%10,%11}, %12, 1, 1, 1, 0;\n"
        "wgmma.commit_group.sync.aligned;\n"
        "wgmma.wait_group.sync.aligned 0;"
        : "+f"(d[0]), "+f"(d[1]), "+f"(d[2]), "+f"(d[3]), "+f"(d[4]),
          "+f"(d[5]), "+f"(d[6]), "+f"(d[7])
        : "r"(x[0]), "r"(x[1]), "r"(x[2]), "r"(x[3]), "l"(descriptor)
        : "memory");
    for (unsigned e = 0; e < 8; e++)
        c[16 * (row + e / 2 % 2 * 8) + e / 4 * 8 + 2 * t + e % 2] = d[e];
}

int main()
{
    auto a = random_numbers<bf16>(1024), b = random_numbers<bf16>(256);
    float *c = zeros_on_gpu(1024);
    one_product<<<1, 128>>>(c, to_gpu(a), to_gpu(b));
    return compare(c, product(a, b, 16), 1e-6);
}
