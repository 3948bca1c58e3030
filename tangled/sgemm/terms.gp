# Tangled from the chapter sgemm; edit that.
set logscale x 2
set xrange [26:5000]
set yrange [0:*]
set xlabel "terms in a block"
set ylabel "GFLOP/s"
unset key
load "curves.gp"
