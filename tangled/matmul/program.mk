# Tangled from the chapter matmul; edit that.
LIBRARIES = cuda cublas openblas
CALLS = peak
