# Tangled from chapters/09-elementwise.nw; edit that file.
LIBRARIES = cuda
