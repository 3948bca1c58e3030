# Tangled from chapters/07-tsp.nw; edit that file.
LIBRARIES = cuda
