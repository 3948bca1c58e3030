// Tangled from the chapter sim-libraries; edit that.
#include "gpusim/libraries/jobs.h"

enum { COMPUTE_16F = 64, COMPUTE_32F = 68, COMPUTE_64F = 70, COMPUTE_32I = 72 };

static cudaDataType type_of_scalars(int compute)
{
    int family = compute & ~1; // the odd one is its pedantic twin
    return family == COMPUTE_16F   ? CUDA_R_16F
           : family == COMPUTE_64F ? CUDA_R_64F
           : family == COMPUTE_32I ? CUDA_R_32I
                                   : CUDA_R_32F;
}

static struct dense factor(const void *address, cudaDataType type, int turned,
                           int rows, int columns, int leading)
{
    return (struct dense){
        address, type, READ, turned ? columns : rows, turned ? rows : columns,
        leading};
}

#define SHAPE struct blas *h, int turns_a, int turns_b, int M, int N, int K
#define SHAPED h, turns_a, turns_b, M, N, K

EXPORTED int cublasGemmEx(SHAPE, const void *alpha, const void *A, int type_a,
                          int lda, const void *B, int type_b, int ldb,
                          const void *beta, void *C, int type_c, int ldc,
                          int compute, UNUSED int algorithm)
{
    CALL;
    if (!h || !alpha || !beta || M < 0 || N < 0 || K < 0 || ldc < MAX(M, 1) ||
        lda < MAX(turns_a ? K : M, 1) || ldb < MAX(turns_b ? N : K, 1))
        return misuse(CUDA_ERROR_INVALID_VALUE, NULL,
                      "%s is refused: it is given %dx%dx%d, with the leading "
                      "dimensions %d, %d and %d\nits matrices are stored by "
                      "columns",
                      caller(), M, K, N, lda, ldb, ldc),
               BLAS_INVALID;
    int use = READ | (h->pointer_mode ? 0 : MAY_BE_HOST);
    cudaDataType scalar = type_of_scalars(compute);
    struct job job = {.operands = {{alpha, scalar, use, 1, 1},
                                   {beta, scalar, use, 1, 1},
                                   factor(A, type_a, turns_a, M, K, lda),
                                   factor(B, type_b, turns_b, K, N, ldb),
                                   {C, type_c, READ, M, N, ldc},
                                   {C, type_c, WRITTEN, M, N, ldc}},
                      .choices = {turns_a, turns_b}};
    return run_product(h->stream, &job) ? BLAS_FAILED : 0;
}

static void *nth(const void *first, int type, long long stride, int n)
{
    return (char *)first + n * stride * (long long)bytes_of_type(type);
}

EXPORTED int cublasGemmStridedBatchedEx(SHAPE, const void *alpha, const void *A,
                                        int type_a, int lda, long long stride_a,
                                        const void *B, int type_b, int ldb,
                                        long long stride_b, const void *beta,
                                        void *C, int type_c, int ldc,
                                        long long stride_c, int count,
                                        int compute, int algorithm)
{
    CALL;
    int status = 0;
    for (int i = 0; i < count && !status; i++)
        status = cublasGemmEx(SHAPED, alpha, nth(A, type_a, stride_a, i),
                              type_a, lda, nth(B, type_b, stride_b, i), type_b,
                              ldb, beta, nth(C, type_c, stride_c, i), type_c,
                              ldc, compute, algorithm);
    return status;
}

EXPORTED int cublasGemmBatchedEx(SHAPE, const void *alpha, void *const *A,
                                 int type_a, int lda, void *const *B,
                                 int type_b, int ldb, const void *beta,
                                 void *const *C, int type_c, int ldc, int count,
                                 int compute, int algorithm)
{
    CALL;
    int status = 0;
    for (int i = 0; i < count && !status; i++) {
        void *each[3], *const *lists[] = {A + i, B + i, C + i};
        for (int n = 0; n < 3; n++)
            if (cuMemcpyDtoHAsync(&each[n], (uintptr_t)lists[n], sizeof *each,
                                  h->stream))
                return BLAS_FAILED;
        status =
            cublasGemmEx(SHAPED, alpha, each[0], type_a, lda, each[1], type_b,
                         ldb, beta, each[2], type_c, ldc, compute, algorithm);
    }
    return status;
}

EXPORTED int cublasSgemmEx(SHAPE, const void *alpha, const void *A, int type_a,
                           int lda, const void *B, int type_b, int ldb,
                           const void *beta, void *C, int type_c, int ldc)
{
    CALL;
    return cublasGemmEx(SHAPED, alpha, A, type_a, lda, B, type_b, ldb, beta, C,
                        type_c, ldc, COMPUTE_32F, 0);
}

// clang-format off
#define P const void *
#define PRODUCTS(letter, suffix, bits)                                        \
    EXPORTED int cublas##letter##gemm##suffix(SHAPE, P alpha, P A, int lda,   \
        P B, int ldb, P beta, void *C, int ldc)                               \
    { CALL; int t = CUDA_R_##bits;                                            \
      return cublasGemmEx(SHAPED, alpha, A, t, lda, B, t, ldb, beta, C, t,    \
                          ldc, COMPUTE_##bits, 0); }                          \
    EXPORTED int cublas##letter##gemmStridedBatched(SHAPE, P alpha, P A,      \
        int lda, long long a, P B, int ldb, long long b, P beta, void *C,     \
        int ldc, long long c, int count)                                      \
    { CALL; int t = CUDA_R_##bits;                                            \
      return cublasGemmStridedBatchedEx(SHAPED, alpha, A, t, lda, a, B, t,    \
          ldb, b, beta, C, t, ldc, c, count, COMPUTE_##bits, 0); }            \
    EXPORTED int cublas##letter##gemmBatched(SHAPE, P alpha, P A, int lda,    \
        P B, int ldb, P beta, P C, int ldc, int count)                        \
    { CALL; int t = CUDA_R_##bits;                                            \
      return cublasGemmBatchedEx(SHAPED, alpha, A, t, lda, B, t, ldb, beta,   \
                                 C, t, ldc, count, COMPUTE_##bits, 0); }
#define GEMV(letter)                                                          \
    EXPORTED int cublas##letter##gemv_v2(struct blas *h, int turns, int m,    \
        int n, P alpha, P A, int lda, P x, int a, P beta, void *y, int b)     \
    { CALL;                                                                   \
      return cublas##letter##gemm_v2(h, 0, !turns, 1, turns ? n : m,          \
          turns ? m : n, alpha, x, a, A, lda, beta, y, b); }
PRODUCTS(S, _v2, 32F) PRODUCTS(D, _v2, 64F) PRODUCTS(H, , 16F) GEMV(S) GEMV(D)
    // clang-format on
