# Tangled from chapters/16-masked-matmul.nw; edit that file.
LIBRARIES = cuda cublas hopper
