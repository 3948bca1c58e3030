# Tangled from chapters/05-reduction.nw; edit that file.
set xlabel "GB/s"
load "bars.gp"
