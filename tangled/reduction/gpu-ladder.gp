# Tangled from the chapter reduction; edit that.
set xlabel "GB/s"
load "bars.gp"
