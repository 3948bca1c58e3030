// Tangled from the chapter sgemm; edit that.
// Launching a kernel whose blocks each own a square tile of C.
#pragma once
#include "harness/launch.cuh"
#include "matmul/product.h"

template <typename Kernel>
void launch_on_tiles(Kernel kernel, dim3 block, size_t side, struct job *job)
{
    size_t m = job->m, n = job->n, p = job->p, band = band_height(side);
    for (size_t top = 0; top < m; top += band) {
        size_t rows = smaller(band, m - top);
        dim3 grid(tiles_in(p, side), tiles_in(rows, side));
        kernel<<<grid, block>>>(job->gpu_c + top * p, job->gpu_a + top * n,
                                job->gpu_b, rows, n, p);
    }
}
