// Tangled from the chapter sgemm; edit that.
#include "sgemm/bands.cuh"

template <int T, int R>
__global__ void tiled(float *c, const float *a, const float *b, size_t m,
                      size_t n, size_t p)
{
    __shared__ float slice_a[T * R][T], slice_b[T][T * R];
    int x = threadIdx.x, y = threadIdx.y;
    size_t i0 = (size_t)blockIdx.y * T * R, j0 = (size_t)blockIdx.x * T * R;
    float patch[R][R] = {};
    for (size_t k0 = 0; k0 < n; k0 += T) {
        // copy the two slices to shared memory
        for (int r = 0; r < R; r++) {
            int row = r * T + y, column = r * T + x;
            size_t i = i0 + row, j = j0 + column;
            slice_a[row][x] = i < m && k0 + x < n ? a[i * n + k0 + x] : 0;
            slice_b[y][column] = k0 + y < n && j < p ? b[(k0 + y) * p + j] : 0;
        }
        __syncthreads();
        // add the slices' product to the patch
#pragma unroll
        for (int k = 0; k < T; k++) {
            float of_a[R], of_b[R];
            for (int r = 0; r < R; r++) {
                of_a[r] = slice_a[y * R + r][k];
                of_b[r] = slice_b[k][x * R + r];
            }
            for (int r = 0; r < R; r++)
                for (int s = 0; s < R; s++)
                    patch[r][s] += of_a[r] * of_b[s];
        }
        __syncthreads();
    }
    // write the patch to C
    for (int r = 0; r < R; r++)
        for (int s = 0; s < R; s++) {
            size_t i = i0 + (y * R + r), j = j0 + (x * R + s);
            if (i < m && j < p)
                c[i * p + j] = patch[r][s];
        }
}

extern "C" void gpu_tiled(struct job *job)
{
    constexpr int T = 16;
    static decltype(&tiled<T, 1>)
        const kernels[] = {tiled<T, 1>, tiled<T, 2>, tiled<T, 3>, tiled<T, 4>,
                           tiled<T, 5>, tiled<T, 6>, tiled<T, 7>, tiled<T, 8>};
    size_t r = knob("patch");
    launch_on_tiles(kernels[r - 1], dim3(T, T), T * r, job);
}
