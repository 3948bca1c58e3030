# Tangled from chapters/93-probes.nw; edit that file.
LIBRARIES = cuda
