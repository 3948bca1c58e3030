# Tangled from the chapter preface; edit that.
set logscale xy
set xrange [0.06:4000]
set yrange [10:1.5e6]
set format y "10^{%T}"
set xlabel "operations for each byte"
set ylabel "billions of operations a second"
set grid xtics ytics linestyle 90
set key bottom right maxrows 4
if (narrow) { set key above maxrows 4 }
set samples 600
roof(x, top) = bandwidth * x < top ? bandwidth * x : top
set label "memory" at 1.1, 1.7 * bandwidth right tc rgb "#555555"
set label "integers" at 300, 0.6 * integers right tc rgb "#555555"
set label "FP32" at 300, 1.6 * fp32 right tc rgb "#555555"
set label "three products of halves" at 3600, 1.9 * halves right \
    tc rgb "#555555"
plot for [top in sprintf("%f %f %f", integers, fp32, halves)] \
         roof(x, top + 0) linewidth 1.2 linecolor rgb grey notitle, \
     for [i = 0:blocks - 1] data index i using 1:2:5 with linespoints \
         linewidth 2 pointtype (5 + 2 * (i % 4)) pointsize 0.6 \
         linecolor rgb variable title columnheader(1)
