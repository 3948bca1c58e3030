# Tangled from the chapter stencil; edit that.
LIBRARIES = cuda mpi
CALLS = heat
