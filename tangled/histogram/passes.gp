# Tangled from the chapter histogram; edit that.
set xrange [0.5:12.5]
set yrange [0:*]
set xtics 1
set xlabel "passes"
set ylabel "time (µs)"
unset key
load "curves.gp"
