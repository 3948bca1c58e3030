# Tangled from chapters/15-sgemm.nw; edit that file.
set xlabel "GFLOP/s"
load "bars.gp"
