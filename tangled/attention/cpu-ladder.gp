# Tangled from the chapter attention; edit that.
set xlabel "GFLOP/s"
load "bars.gp"
