# Tangled from chapters/02-dependence.nw; edit that file.
LIBRARIES =
