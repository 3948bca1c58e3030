# Tangled from the chapter estimates; edit that.
LIBRARIES = cuda
