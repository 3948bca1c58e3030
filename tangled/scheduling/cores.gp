# Tangled from the chapter scheduling; edit that.
set xlabel "cores, M"
set xtics 200
set ylabel "nanoseconds a task"
set yrange [0:*]
if (narrow) { set key above } else { set key outside right top }
load "curves.gp"
