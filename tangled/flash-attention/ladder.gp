# Tangled from the chapter flash-attention; edit that.
set xlabel "GFLOP/s"
load "bars.gp"
