# Tangled from the chapter reduction; edit that.
LIBRARIES = cuda cub
CALLS = sum
