# Tangled from the chapter tsp; edit that.
LIBRARIES = cuda
