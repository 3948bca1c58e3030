# Tangled from the chapter matrix-chain; edit that.
LIBRARIES = cuda cublas ptx
