# Tangled from the chapter masked-matmul; edit that.
LIBRARIES = cuda cublas hopper
