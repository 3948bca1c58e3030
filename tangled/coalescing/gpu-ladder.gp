# Tangled from chapters/10-coalescing.nw; edit that file.
set xlabel "GB/s"
load "bars.gp"
