# Tangled from the chapter matmul; edit that.
set logscale x 2
set logscale y
set xrange [14:1200]
set xlabel "side of the matrices"
set ylabel "time"
set ytics ("1 µs" 1, "10 µs" 10, "100 µs" 1e2, "1 ms" 1e3, "10 ms" 1e4, \
           "100 ms" 1e5, "1 s" 1e6, "10 s" 1e7)
set key top left
load "curves.gp"
