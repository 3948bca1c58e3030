# Tangled from the chapter matmul; edit that.
set logscale x 2
set xrange [7:1200]
set yrange [0:*]
set xlabel "block size"
set ylabel "GFLOP/s on one thread"
unset key
load "curves.gp"
