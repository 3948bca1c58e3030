# Tangled from the chapter scan; edit that.
LIBRARIES = cuda cub
CALLS = scan
