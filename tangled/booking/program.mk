# Tangled from the chapter booking; edit that.
LIBRARIES = cuda
CALLS = sort
