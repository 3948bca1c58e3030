# Tangled from chapters/20-attention.nw; edit that file.
set xlabel "GFLOP/s"
load "bars.gp"
