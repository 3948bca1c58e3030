# Tangled from chapters/17-tensor-gemm.nw; edit that file.
LIBRARIES = cuda cublas ptx hopper
BORROWS = matmul/product.c matmul/reference.c matmul/cublas.cu
CALLS = sgemm product transpose
