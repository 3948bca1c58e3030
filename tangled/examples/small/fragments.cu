// Tangled from the chapter flash-attention; edit that.
// Attention whose weights stay in the tensor cores' fragments. Needs sm_80.
#include "attention.cuh"
#include <cuda_fp16.h>

static __device__ void mma(float *d, const __half2 *a, __half2 b0, __half2 b1)
{
    auto bits = [](__half2 pair) { return *(unsigned *)&pair; };
    asm("mma.sync.aligned.m16n8k16.row.col.f32.f16.f16.f32 "
        "{%0,%1,%2,%3}, {%4,%5,%6,%7}, {%8,%9}, {%0,%1,%2,%3};"
        : "+f"(d[0]), "+f"(d[1]), "+f"(d[2]), "+f"(d[3])
        : "r"(bits(a[0])), "r"(bits(a[1])), "r"(bits(a[2])), "r"(bits(a[3])),
          "r"(bits(b0)), "r"(bits(b1)));
}

// One warp. Each matrix has 16 columns, and the scale is already in q.
__global__ void attend(float *r, const __half *q, const __half *k,
                       const __half *v, size_t keys)
{
    size_t g = threadIdx.x / 4, t = threadIdx.x % 4 * 2UL;
    auto pair = [](const __half *m, size_t i, size_t j) {
        return __half2{m[16 * i + j], m[16 * i + j + 1]};
    };
    auto down = [](const __half *m, size_t i, size_t j) {
        return __half2{m[16 * i + j], m[16 * i + j + 16]};
    };
    __half2 queries[4] = {pair(q, g, t), pair(q, g + 8, t), pair(q, g, t + 8),
                          pair(q, g + 8, t + 8)};
    float running_max[2] = {-INFINITY, -INFINITY}, sum[2] = {}, total[8] = {};
    for (size_t j0 = 0; j0 < keys; j0 += 16) {
        float s[8] = {};
        for (size_t j = 0; j < 16; j += 8) // the scores of eight keys
            mma(s + j / 2, queries, pair(k, j0 + j + g, t),
                pair(k, j0 + j + g, t + 8));
        for (size_t row = 0; row < 2; row++) {
            size_t own[4] = {2 * row, 2 * row + 1, 2 * row + 4, 2 * row + 5};
            float new_max = running_max[row];
            for (size_t e : own)
                new_max = fmaxf(new_max, s[e]);
            for (int gap = 1; gap < 4; gap *= 2)
                new_max = fmaxf(new_max, __shfl_xor_sync(~0U, new_max, gap));
            float rescale = exp2f(running_max[row] - new_max);
            running_max[row] = new_max, sum[row] *= rescale;
            for (size_t e : own)
                total[e] *= rescale, s[e] = exp2f(s[e] - new_max),
                                     sum[row] += s[e];
        }
        __half2 weights[4];
        for (size_t e = 0; e < 4; e++)
            weights[e] = __floats2half2_rn(s[2 * e], s[2 * e + 1]);
        for (size_t c = 0; c < 16; c += 8) // eight columns of the totals
            mma(total + c / 2, weights, down(v, j0 + t, c + g),
                down(v, j0 + t + 8, c + g));
    }
    for (float &part : sum)
        for (int gap = 1; gap < 4; gap *= 2)
            part += __shfl_xor_sync(~0U, part, gap);
    for (size_t e = 0; e < 8; e++)
        r[16 * (g + e / 2 % 2 * 8) + e / 4 * 8 + t + e % 2] =
            total[e] / sum[e / 2 % 2];
}

int main()
{
    size_t keys = 96;
    auto q = random_numbers<__half>(256);
    auto k = random_numbers<__half>(16 * keys),
         v = random_numbers<__half>(16 * keys);
    float *r = zeros_on_gpu(q.size());
    attend<<<1, 32>>>(r, to_gpu(q), to_gpu(k), to_gpu(v), keys);
    return compare(r, attention(q, k, v, 16), 1e-3);
}
