# Tangled from chapters/21-flash-attention.nw; edit that file.
set xlabel "GFLOP/s"
load "bars.gp"
