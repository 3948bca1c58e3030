// Tangled from the chapter flash-attention; edit that.
// Attention to base two, in doubles, for scores too small to overflow.
#pragma once
#include "trying.cuh"

template <typename T>
std::vector<double> attention(const std::vector<T> &q, const std::vector<T> &k,
                              const std::vector<T> &v, size_t d)
{
    std::vector<double> r(q.size());
    for (size_t e = 0; e < r.size(); e++) {
        double sum = 0;
        for (size_t key = 0; key < k.size(); key += d) {
            double score = 0;
            for (size_t t = 0; t < d; t++)
                score += (double)(float)q[e / d * d + t] * (float)k[key + t];
            sum += exp2(score), r[e] += exp2(score) * (float)v[key + e % d];
        }
        r[e] /= sum;
    }
    return r;
}
