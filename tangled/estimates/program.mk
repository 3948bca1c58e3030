# Tangled from chapters/22-estimates.nw; edit that file.
LIBRARIES = cuda
