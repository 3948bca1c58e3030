# Tangled from chapters/03-operators.nw; edit that file.
LIBRARIES = cuda
