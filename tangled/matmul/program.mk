# Tangled from chapters/13-matmul.nw; edit that file.
LIBRARIES = cuda cublas openblas
CALLS = peak
