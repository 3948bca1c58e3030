# Tangled from chapters/09-elementwise.nw; edit that file.
set xlabel "GB/s"
load "bars.gp"
