// Tangled from the chapter sgemm; edit that.
#include "sgemm/bands.cuh"

template <int T, int R>
__global__ void tiled(float *c, const float *a, const float *b, size_t M,
                      size_t K, size_t N)
{
    __shared__ float slice_a[T * R][T], slice_b[T][T * R];
    int x = threadIdx.x, y = threadIdx.y;
    size_t i0 = (size_t)blockIdx.y * T * R, j0 = (size_t)blockIdx.x * T * R;
    float acc[R][R] = {};
    for (size_t k0 = 0; k0 < K; k0 += T) {
        // copy the two slices to shared memory
        for (int r = 0; r < R; r++) {
            int row = r * T + y, column = r * T + x;
            size_t i = i0 + row, j = j0 + column;
            slice_a[row][x] = i < M && k0 + x < K ? a[i * K + k0 + x] : 0;
            slice_b[y][column] = k0 + y < K && j < N ? b[(k0 + y) * N + j] : 0;
        }
        __syncthreads();
        // add the slices' product to the register tile
#pragma unroll
        for (int k = 0; k < T; k++) {
            float of_a[R], of_b[R];
            for (int r = 0; r < R; r++) {
                of_a[r] = slice_a[y * R + r][k];
                of_b[r] = slice_b[k][x * R + r];
            }
            for (int r = 0; r < R; r++)
                for (int s = 0; s < R; s++)
                    acc[r][s] += of_a[r] * of_b[s];
        }
        __syncthreads();
    }
    // write the register tile to C
    for (int r = 0; r < R; r++)
        for (int s = 0; s < R; s++) {
            size_t i = i0 + (y * R + r), j = j0 + (x * R + s);
            if (i < M && j < N)
                c[i * N + j] = acc[r][s];
        }
}

extern "C" void gpu_tiled(struct job *job)
{
    constexpr int T = 16;
    static decltype(&tiled<T, 1>)
        const kernels[] = {tiled<T, 1>, tiled<T, 2>, tiled<T, 3>, tiled<T, 4>,
                           tiled<T, 5>, tiled<T, 6>, tiled<T, 7>, tiled<T, 8>};
    size_t r = knob("tile");
    launch_on_tiles(kernels[r - 1], dim3(T, T), T * r, job);
}
