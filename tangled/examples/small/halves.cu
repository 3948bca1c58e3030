// Tangled from the chapter tensor-gemm; edit that.
// A product of floats from three products of halves. Needs sm_80.
#include "trying.cuh"
#include <cuda_fp16.h>

static __device__ void cut(float u, float v, __half2 &high, __half2 &low)
{
    high.x = u, high.y = v;
    low.x = u - (float)high.x, low.y = v - (float)high.y;
}

static __device__ void mma(float *d, const __half2 *a, const __half2 *b)
{
    auto bits = [](__half2 pair) { return *(unsigned *)&pair; };
    asm("mma.sync.aligned.m16n8k16.row.col.f32.f16.f16.f32 "
        "{%0,%1,%2,%3}, {%4,%5,%6,%7}, {%8,%9}, {%0,%1,%2,%3};"
        : "+f"(d[0]), "+f"(d[1]), "+f"(d[2]), "+f"(d[3])
        : "r"(bits(a[0])), "r"(bits(a[1])), "r"(bits(a[2])), "r"(bits(a[3])),
          "r"(bits(b[0])), "r"(bits(b[1])));
}

// a is 16 by K, and b is K by 8.
__global__ void from_halves(float *c, const float *a, const float *b, size_t K)
{
    size_t g = threadIdx.x / 4, t = threadIdx.x % 4 * 2UL;
    float total[4] = {};
    for (size_t k = t; k < K; k += 16) {
        __half2 a_high[4], a_low[4], b_high[2], b_low[2];
        for (size_t e = 0; e < 4; e++) {
            const float *pair = &a[(g + e % 2 * 8) * K + k + e / 2 * 8];
            cut(pair[0], pair[1], a_high[e], a_low[e]);
        }
        for (size_t e = 0; e < 2; e++) {
            const float *pair = &b[(k + 8 * e) * 8 + g];
            cut(pair[0], pair[8], b_high[e], b_low[e]);
        }
        float fresh[4] = {};
        mma(fresh, a_high, b_low), mma(fresh, a_low, b_high);
        mma(fresh, a_high, b_high);
        for (int e = 0; e < 4; e++)
            total[e] += fresh[e];
    }
    for (size_t e = 0; e < 4; e++)
        c[(g + e / 2 * 8) * 8 + t + e % 2] = total[e];
}

int main()
{
    size_t K = 4096;
    auto a = random_numbers<float>(16 * K), b = random_numbers<float>(K * 8);
    for (auto *factor : {&a, &b})
        for (float &x : *factor)
            x = (x + 1) * 0x1p14F;
    float *c = zeros_on_gpu(128);
    from_halves<<<1, 32>>>(c, to_gpu(a), to_gpu(b), K);
    return compare(c, product(a, b, K), 1e-6);
}
