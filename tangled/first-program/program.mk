# Tangled from the chapter first-program; edit that.
LIBRARIES = cuda
CALLS = pipeline
