# Tangled from the chapter transpose; edit that.
LIBRARIES = cuda cublas
CALLS = transpose
