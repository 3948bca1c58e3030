# Tangled from the chapter machine; edit that.
set xrange [0:34]
set yrange [0:1.15 * best]
set xlabel "KB in flight for each SM"
set ylabel "GB/s"
set key bottom right
set arrow from 0, 0 to 1.1 * need, 1.1 * best nohead dashtype 2 linecolor rgb \
    grey
load "curves.gp"
