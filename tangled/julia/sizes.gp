# Tangled from the chapter julia; edit that.
set logscale xy
set xtics (250, 500, 1000, 2000, 4000, 8000)
set xrange [220:9000]
set xlabel "D"
set ylabel "microseconds"
set format y "10^{%L}"
set key top left
load "curves.gp"
