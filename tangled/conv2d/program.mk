# Tangled from the chapter conv2d; edit that.
LIBRARIES = cuda
CALLS = convolve peak
