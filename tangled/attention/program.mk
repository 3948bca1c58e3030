# Tangled from the chapter attention; edit that.
LIBRARIES = cuda mpi openblas
CALLS = peak attention
