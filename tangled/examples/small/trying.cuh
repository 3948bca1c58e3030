// Tangled from the chapter sort; edit that.
// Inputs for a small program, and the check of its answer.
#pragma once
#include <cmath>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <random>
#include <vector>

inline void check(cudaError_t status)
{
    if (status != cudaSuccess)
        fprintf(stderr, "%s\n", cudaGetErrorString(status)), exit(2);
}

// Uniform from -1 to 1, and rounded to the type.
template <typename T> std::vector<T> random_numbers(size_t count)
{
    static std::mt19937 bits(1); // NOLINT: every run should be the same
    std::vector<T> x(count);
    for (T &each : x)
        each = (T)((float)(bits() >> 8) * 0x1p-23F - 1);
    return x;
}

template <typename T> T *to_gpu(const std::vector<T> &x)
{
    T *copy = nullptr;
    check(cudaMalloc(&copy, x.size() * sizeof(T)));
    check(cudaMemcpy(copy, x.data(), x.size() * sizeof(T), cudaMemcpyDefault));
    return copy;
}

inline float *zeros_on_gpu(size_t count)
{
    return to_gpu(std::vector<float>(count));
}

template <typename T>
std::vector<double> product(const std::vector<T> &a, const std::vector<T> &b,
                            size_t K)
{
    size_t M = a.size() / K, N = b.size() / K;
    std::vector<double> c(M * N);
    for (size_t e = 0; e < M * N; e++)
        for (size_t k = 0; k < K; k++)
            c[e] += (double)(float)a[e / N * K + k] * (float)b[k * N + e % N];
    return c;
}

// Prints the error, in norm and beside the answer, and returns an exit status.
template <typename T>
int compare(const T *on_gpu, const std::vector<double> &due, double allowed)
{
    std::vector<T> got(due.size());
    check(cudaGetLastError());
    check(cudaMemcpy(got.data(), on_gpu, got.size() * sizeof(T),
                     cudaMemcpyDefault));
    double errors = 0, squares = 0;
    for (size_t e = 0; e < due.size(); e++)
        errors += pow(got[e] - due[e], 2), squares += pow(due[e], 2);
    double error = sqrt(errors / squares);
    printf("%s: the error is %.1e\n", error <= allowed ? "right" : "wrong",
           error);
    return !(error <= allowed);
}
