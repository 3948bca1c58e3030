# Tangled from the chapter julia; edit that.
LIBRARIES = cuda
