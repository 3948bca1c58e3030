# Tangled from chapters/01-ceilings.nw; edit that file.
LIBRARIES = cuda
CALLS = peak
