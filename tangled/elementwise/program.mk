# Tangled from the chapter elementwise; edit that.
LIBRARIES = cuda
