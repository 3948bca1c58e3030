# Tangled from the chapter sgemm; edit that.
set xrange [0:8.3]
set yrange [0:1.05 * peak]
set xlabel "side of a register tile, R"
set ylabel "GFLOP/s"
set arrow from 0, 0 to 8, peak nohead dashtype 2 linewidth 1.5 lc rgb grey
set label "model: R/8 of the peak" at 6, 0.8 * peak right tc rgb "#555555"
unset key
load "curves.gp"
