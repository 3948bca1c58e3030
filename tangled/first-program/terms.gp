# Tangled from the chapter first-program; edit that.
set logscale xy
set xrange [12:22000]
set xtics (16, 64, 256, 1024, 4096, 16384)
set yrange [0.5:40]
set ytics (0.5, 1, 2, 5, 10, 20, 40)
set xlabel "terms of the series, k"
set ylabel "milliseconds"
set key top left
load "curves.gp"
