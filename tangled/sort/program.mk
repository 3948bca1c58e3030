# Tangled from the chapter sort; edit that.
LIBRARIES = cuda cub
CALLS = scan sort
