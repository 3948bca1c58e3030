# Tangled from chapters/05-reduction.nw; edit that file.
LIBRARIES = cuda cub
CALLS = sum
