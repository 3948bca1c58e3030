# Tangled from the chapter ceilings; edit that.
LIBRARIES = cuda
CALLS = peak
