# Tangled from the chapter scan; edit that.
set xlabel "GB/s"
load "bars.gp"
