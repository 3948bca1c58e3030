# Tangled from the chapter attention; edit that.
set logscale xy
set xtics (1, 2, 4, 8, 16)
set xrange [0.9:18]
set xlabel "ranks"
set ylabel "milliseconds"
if (narrow) { set key above } else { set key outside right top }
load "curves.gp"
