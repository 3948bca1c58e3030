# Tangled from the chapter tensor-gemm; edit that.
LIBRARIES = cuda cublas ptx hopper
BORROWS = matmul/product.c matmul/reference.c
CALLS = gemm transpose
