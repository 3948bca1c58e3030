// Tangled from the chapter flash-attention; edit that.
// Attention in one pass, with a warp for each query.
#include "attention.cuh"

// The scale is already in q. There is a block of 32 threads for each query.
__global__ void attend(float *r, const float *q, const float *k, const float *v,
                       size_t keys)
{
    size_t lane = threadIdx.x, mine = 32UL * blockIdx.x + lane;
    float running_max = -INFINITY, sum = 0, total = 0;
    for (size_t j = 0; j < keys; j++) {
        float score = q[mine] * k[32 * j + lane];
        for (int gap = 16; gap > 0; gap /= 2)
            score += __shfl_xor_sync(~0U, score, gap);
        float new_max = fmaxf(running_max, score);
        float rescale = exp2f(running_max - new_max);
        float weight = exp2f(score - new_max);
        sum = sum * rescale + weight;
        total = total * rescale + weight * v[32 * j + lane];
        running_max = new_max;
    }
    r[mine] = total / sum;
}

int main()
{
    size_t queries = 5, keys = 100;
    auto q = random_numbers<float>(32 * queries);
    auto k = random_numbers<float>(32 * keys),
         v = random_numbers<float>(32 * keys);
    float *r = zeros_on_gpu(q.size());
    attend<<<queries, 32>>>(r, to_gpu(q), to_gpu(k), to_gpu(v), keys);
    return compare(r, attention(q, k, v, 32), 1e-6);
}
