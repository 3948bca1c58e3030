# Tangled from the chapter ceilings; edit that.
set xrange [0:12.5]
set yrange [0:*]
set xlabel "independent chains"
set ylabel "GFLOP/s on one thread"
unset key
load "curves.gp"
