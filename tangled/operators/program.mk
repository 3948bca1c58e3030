# Tangled from the chapter operators; edit that.
LIBRARIES = cuda
