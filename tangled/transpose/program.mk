# Tangled from chapters/08-transpose.nw; edit that file.
LIBRARIES = cuda cublas
CALLS = transpose
