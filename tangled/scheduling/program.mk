# Tangled from the chapter scheduling; edit that.
LIBRARIES = cuda
