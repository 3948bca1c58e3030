# Tangled from the chapter coalescing; edit that.
set xlabel "GB/s"
load "bars.gp"
