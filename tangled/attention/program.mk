# Tangled from chapters/20-attention.nw; edit that file.
LIBRARIES = cuda mpi openblas
CALLS = peak attention
