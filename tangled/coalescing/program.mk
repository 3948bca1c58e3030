# Tangled from the chapter coalescing; edit that.
LIBRARIES = cuda
BORROWS = operators/rows.c operators/stages.c operators/copy.cu
