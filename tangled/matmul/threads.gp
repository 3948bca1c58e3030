# Tangled from the chapter matmul; edit that.
set xrange [0:33]
set yrange [0:*]
set xtics 4
set xlabel "threads"
set ylabel "GFLOP/s"
unset key
load "curves.gp"
