# Tangled from the chapter histogram; edit that.
LIBRARIES = cuda
CALLS = histogram
