# Tangled from chapters/12-conv2d.nw; edit that file.
LIBRARIES = cuda
BORROWS = ceilings/cpu_peak.c ceilings/gpu_peak.cu
