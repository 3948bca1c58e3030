# Tangled from the chapter sparse; edit that.
set xlabel "GB/s"
load "bars.gp"
