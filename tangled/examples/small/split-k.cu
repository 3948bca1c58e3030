// Tangled from the chapter any-shape; edit that.
// A vector times a matrix, with each sum shared among threads and among blocks.
#include "trying.cuh"

// The grid is N / 32 by the number of pieces. Each piece has `terms` terms.
__global__ void multiply_piece(float *partial, const float *x, const float *b,
                               size_t terms, size_t N)
{
    __shared__ float sums[8][32];
    size_t j = 32UL * blockIdx.x + threadIdx.x, first = blockIdx.y * terms;
    float sum = 0;
    for (size_t k = first + threadIdx.y; k < first + terms; k += 8)
        sum += x[k] * b[k * N + j];
    sums[threadIdx.y][threadIdx.x] = sum;
    __syncthreads();
    if (threadIdx.y == 0) {
        for (int other = 1; other < 8; other++)
            sum += sums[other][threadIdx.x];
        partial[blockIdx.y * N + j] = sum;
    }
}

__global__ void add_pieces(float *y, const float *partial, size_t pieces,
                           size_t N)
{
    size_t j = 32UL * blockIdx.x + threadIdx.x;
    float sum = 0;
    for (size_t piece = 0; piece < pieces; piece++)
        sum += partial[piece * N + j];
    y[j] = sum;
}

int main()
{
    size_t K = 4096, N = 64, pieces = 16;
    auto x = random_numbers<float>(K), b = random_numbers<float>(K * N);
    float *partial = zeros_on_gpu(pieces * N), *y = zeros_on_gpu(N);
    multiply_piece<<<dim3(N / 32, pieces), dim3(32, 8)>>>(
        partial, to_gpu(x), to_gpu(b), K / pieces, N);
    add_pieces<<<N / 32, 32>>>(y, partial, pieces, N);
    return compare(y, product(x, b, K), 1e-6);
}
