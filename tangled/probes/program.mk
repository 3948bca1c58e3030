# Tangled from the chapter probes; edit that.
LIBRARIES = cuda
