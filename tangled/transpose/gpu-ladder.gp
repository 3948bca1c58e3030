# Tangled from chapters/08-transpose.nw; edit that file.
set xlabel "GB/s"
load "bars.gp"
