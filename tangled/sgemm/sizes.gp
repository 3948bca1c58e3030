# Tangled from the chapter sgemm; edit that.
set xrange [0:*]
set yrange [0:*]
set xlabel "M = K = N"
set xtics 1024
set ylabel "GFLOP/s"
set key bottom right
load "curves.gp"
