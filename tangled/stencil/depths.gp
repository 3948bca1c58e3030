# Tangled from the chapter stencil; edit that.
set xrange [0:13]
set yrange [0:*]
set xtics (1, 2, 4, 8, 12)
set xlabel "steps in a trip"
set ylabel "times the ceiling"
set key top left
load "curves.gp"
