# Tangled from the chapter transpose; edit that.
set xlabel "GB/s"
load "bars.gp"
