# Tangled from the chapter sgemm; edit that.
LIBRARIES = cuda cublas openblas
BORROWS = matmul/product.c matmul/reference.c matmul/cpu.c matmul/peak.c \
          matmul/naive.cu matmul/openblas.c matmul/cublas.cu
CALLS = peak gemm/fp32 transpose
