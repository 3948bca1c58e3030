# Tangled from chapters/14-matrix-chain.nw; edit that file.
LIBRARIES = cuda cublas ptx
