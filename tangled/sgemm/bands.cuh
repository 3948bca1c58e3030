// Tangled from the chapter sgemm; edit that.
// Launching a kernel whose blocks each own a square tile of C.
#pragma once
#include "harness/launch.cuh"
#include "matmul/product.h"

template <typename Kernel>
void launch_on_tiles(Kernel kernel, dim3 block, size_t side, struct job *job)
{
    size_t M = job->M, K = job->K, N = job->N, band = band_height(side);
    for (size_t top = 0; top < M; top += band) {
        size_t rows = smaller(band, M - top);
        dim3 grid(tiles_in(N, side), tiles_in(rows, side));
        kernel<<<grid, block>>>(job->gpu_c + top * N, job->gpu_a + top * K,
                                job->gpu_b, rows, K, N);
    }
}
