# Tangled from the chapter sgemm; edit that.
set xlabel "GFLOP/s"
load "bars.gp"
