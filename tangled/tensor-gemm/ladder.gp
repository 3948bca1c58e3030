# Tangled from the chapter tensor-gemm; edit that.
set xlabel "GFLOP/s"
load "bars.gp"
