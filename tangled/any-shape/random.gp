# Tangled from the chapter any-shape; edit that.
set logscale x
set logscale y 2
set format x "10^{%T}"
set ytics (0.5, 0.7, 1, 1.4, 2, 3, 4, 6, 8, 12)
set yrange [0.7:*]
set xlabel "multiply-adds"
set ylabel "speed over cuBLAS"
set key above
set grid ytics linestyle 90
plot 1 linecolor rgb "#3a3a3a" notitle, \
     for [i = 0:blocks - 1] data index i using 1:2:5 with points \
         pointtype (7 + 2 * (i % 4)) pointsize 0.5 \
         linecolor rgb variable title columnheader(1)
