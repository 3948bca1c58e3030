# Tangled from chapters/20-attention.nw; edit that file.
LIBRARIES = cuda mpi openblas
BORROWS = ceilings/cpu_peak.c sgemm/vectors.c sgemm/workspace.c
