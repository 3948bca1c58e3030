# Tangled from chapters/18-scheduling.nw; edit that file.
LIBRARIES = cuda
