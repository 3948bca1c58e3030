# Tangled from chapters/11-histogram.nw; edit that file.
LIBRARIES = cuda
CALLS = histogram
