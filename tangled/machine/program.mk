# Tangled from the chapter machine; edit that.
LIBRARIES = cuda
