# Tangled from the chapter ceilings; edit that.
set logscale xy
set xrange [0.18:360]
set yrange [bandwidth / 8:peak * 2]
set xlabel "arithmetic intensity (flops per byte)"
set ylabel "GFLOP/s"
set xtics (0.25, 1, 4, 16, 64, 256)
ridge = peak / bandwidth
set arrow from 0.18, 0.18 * bandwidth to ridge, peak nohead lw 2 lc rgb grey
set arrow from ridge, peak to 360, peak nohead lw 2 lc rgb grey
set label "bandwidth" at 0.9, 1.5 * bandwidth right textcolor rgb "#555555"
set label "peak FP32" at 340, 1.35 * peak right textcolor rgb "#555555"
set key bottom right
load "curves.gp"
