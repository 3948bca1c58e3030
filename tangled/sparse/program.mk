# Tangled from the chapter sparse; edit that.
LIBRARIES = cuda cusparse mpi
CALLS = spmv
