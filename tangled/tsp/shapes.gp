# Tangled from the chapter tsp; edit that.
set xlabel "blocks"
set ylabel "microseconds"
set logscale x 2
set xtics (132, 264, 528, 1056, 2112, 4224, 8448)
set xrange [120:9300]
set key top right
load "curves.gp"
