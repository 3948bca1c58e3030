// Tangled from the chapter sgemm; edit that.
// A matrix product whose slices come through a ring of three stages.
#include "trying.cuh"
#include <cuda_pipeline.h>

constexpr size_t T = 16, R = 4, SIDE = T * R, STAGES = 3;

__global__ void ring(float *c, const float *a, const float *b, size_t K,
                     size_t N)
{
    __shared__ __align__(16) float slice_a[STAGES][SIDE][T],
        slice_b[STAGES][T][SIDE];
    size_t t = threadIdx.x, y = t / T * R, x = t % T * R, steps = K / T;
    size_t i0 = blockIdx.y * SIDE, j0 = blockIdx.x * SIDE;
    auto start_copies = [&](size_t step) {
        size_t stage = step % STAGES, k0 = step * T, k = t % 4 * 4;
        if (step < steps) {
            __pipeline_memcpy_async(&slice_a[stage][t / 4][k],
                                    &a[(i0 + t / 4) * K + k0 + k], 16);
            __pipeline_memcpy_async(&slice_b[stage][t / T][x],
                                    &b[(k0 + t / T) * N + j0 + x], 16);
        }
        __pipeline_commit(); // an empty group keeps the count right
    };
    float acc[R][R] = {};
    start_copies(0), start_copies(1);
    for (size_t step = 0; step < steps; step++) {
        __pipeline_wait_prior(1); // this step's group, but not the next's
        __syncthreads();
        start_copies(step + 2);
        for (size_t k = 0, stage = step % STAGES; k < T; k++)
            for (size_t r = 0; r < R; r++)
                for (size_t s = 0; s < R; s++)
                    acc[r][s] +=
                        slice_a[stage][y + r][k] * slice_b[stage][k][x + s];
    }
    for (size_t r = 0; r < R; r++)
        for (size_t s = 0; s < R; s++)
            c[(i0 + y + r) * N + j0 + x + s] = acc[r][s];
}

int main()
{
    size_t M = 64, K = 112, N = 128;
    auto a = random_numbers<float>(M * K), b = random_numbers<float>(K * N);
    float *c = zeros_on_gpu(M * N);
    ring<<<dim3(N / SIDE, M / SIDE), T * T>>>(c, to_gpu(a), to_gpu(b), K, N);
    return compare(c, product(a, b, K), 1e-6);
}
