# Tangled from the chapter flash-attention; edit that.
LIBRARIES = cuda ptx hopper
BORROWS = attention/pytorch.c
CALLS = attention
