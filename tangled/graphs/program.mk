# Tangled from the chapter graphs; edit that.
LIBRARIES = cuda
BORROWS = sparse/matrices.c sparse/pairs.c
