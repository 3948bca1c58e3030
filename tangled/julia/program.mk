# Tangled from chapters/04-julia.nw; edit that file.
LIBRARIES = cuda
