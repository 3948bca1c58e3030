// cuBLAS, cuBLASLt and cuRAND through their real headers. An argument plants a
// fault.
#include <cublasLt.h>
#include <cublas_v2.h>
#include <curand.h>
#include <math.h>
#include <stdio.h>

enum { M = 37, K = 300, N = 19 };
static float a[K * M], b[K * N], c[M * N], bias[M];

static float *uploaded(float *host, size_t count)
{
    float *device;
    for (size_t i = 0; i < count; i++)
        host[i] = (float)(i * 7 % 11) - 5;
    cudaMalloc(&device, 4 * count);
    cudaMemcpy(device, host, 4 * count, cudaMemcpyDefault);
    return device;
}

// A is stored turned.
static int wrong(const float *C, bool with_epilogue)
{
    int count = 0;
    cudaMemcpy(c, C, sizeof c, cudaMemcpyDefault);
    for (int i = 0; i < M * N; i++) {
        float sum = 0;
        for (int k = 0; k < K; k++)
            sum += 2 * a[i % M * K + k] * b[i / M * K + k];
        count += c[i] != (with_epilogue ? fmaxf(sum + bias[i % M], 0) : sum);
    }
    return count;
}

static void multiply_with_epilogue(float *A, float *B, float *C)
{
    cublasLtHandle_t lt;
    cublasLtMatmulDesc_t product;
    cublasLtMatrixLayout_t of_a, of_b, of_c;
    cublasOperation_t turned = CUBLAS_OP_T;
    cublasLtEpilogue_t epilogue = CUBLASLT_EPILOGUE_RELU_BIAS;
    float two = 2, zero = 0, *added = uploaded(bias, M);
    cublasLtCreate(&lt);
    cublasLtMatmulDescCreate(&product, CUBLAS_COMPUTE_32F, CUDA_R_32F);
    cublasLtMatmulDescSetAttribute(product, CUBLASLT_MATMUL_DESC_TRANSA,
                                   &turned, 4);
    cublasLtMatmulDescSetAttribute(product, CUBLASLT_MATMUL_DESC_EPILOGUE,
                                   &epilogue, 4);
    cublasLtMatmulDescSetAttribute(product, CUBLASLT_MATMUL_DESC_BIAS_POINTER,
                                   &added, 8);
    cublasLtMatrixLayoutCreate(&of_a, CUDA_R_32F, K, M, K);
    cublasLtMatrixLayoutCreate(&of_b, CUDA_R_32F, K, N, K);
    cublasLtMatrixLayoutCreate(&of_c, CUDA_R_32F, M, N, M);
    cublasLtMatmul(lt, product, &two, A, of_a, B, of_b, &zero, C, of_c, C, of_c,
                   nullptr, nullptr, 0, nullptr);
}

int main(int argc, char **argv)
{
    const int fault = argc > 1 ? *argv[1] : 0, count = 100000;
    float *A = uploaded(a, sizeof a / 4), *B = uploaded(b, sizeof b / 4), *C,
          *x;
    float two = 2, zero = 0, norm, dot;
    cublasHandle_t h;
    curandGenerator_t g;
    cudaStream_t other;
    cudaMalloc(&C, sizeof c), cudaMalloc(&x, sizeof *x * count),
        cublasCreate(&h);
    cudaStreamCreateWithFlags(&other, cudaStreamNonBlocking);
    cudaDeviceSynchronize();
    if (fault == 'r')
        cudaMemsetAsync(A, 0, sizeof a, other);
    cublasSgemm(h, CUBLAS_OP_T, CUBLAS_OP_N, M, N, K, &two, A, K, B, K, &zero,
                C, fault == 'l' ? M + 1 : M);
    printf("%d", wrong(C, false));
    cudaMemset(C, 0, sizeof *C * M);
    cublasSgemv(h, CUBLAS_OP_T, K, M, &two, A, K, B, 1, &zero, C, 1);
    printf(" %d", wrong(C, false));
    multiply_with_epilogue(A, B, C);
    printf(" %d", wrong(C, true));
    cublasSdot(h, K, A, 1, B, 1, &dot);
    printf(" %d", fmaxf(2 * dot + bias[0], 0) != c[0]);
    curandCreateGenerator(&g, CURAND_RNG_PSEUDO_DEFAULT);
    curandGenerateNormal(g, x, count, 0, 3);
    cublasSnrm2(h, count, x, 1, &norm);
    printf(" %.1f\n", norm / sqrtf(count));
    if (fault == 'n')
        cublasSrotg(h, &two, &zero, &norm, &dot);
}
