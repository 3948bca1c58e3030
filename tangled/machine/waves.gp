# Tangled from the chapter machine; edit that.
set xrange [0:18]
set yrange [0:*]
set xlabel "blocks for each SM"
set ylabel "time, in lives of a block"
set key top left
load "curves.gp"
