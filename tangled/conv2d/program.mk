# Tangled from chapters/12-conv2d.nw; edit that file.
LIBRARIES = cuda
CALLS = convolve peak
