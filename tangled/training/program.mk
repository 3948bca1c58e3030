# Tangled from the chapter training; edit that.
LIBRARIES = cuda ptx hopper
CALLS = gemm transpose attention python
