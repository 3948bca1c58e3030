# Tangled from the chapter elementwise; edit that.
set xlabel "GB/s"
load "bars.gp"
