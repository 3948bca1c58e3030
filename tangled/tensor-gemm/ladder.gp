# Tangled from chapters/17-tensor-gemm.nw; edit that file.
set xlabel "GFLOP/s"
load "bars.gp"
