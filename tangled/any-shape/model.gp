# Tangled from the chapter any-shape; edit that.
set logscale x
set yrange [0.5:1.5]
set ytics 0.25
set xlabel "measured time (microseconds)"
set ylabel "estimated over measured"
set key above
set grid ytics linestyle 90
plot 1 linecolor rgb "#3a3a3a" notitle, \
     for [i = 0:blocks - 1] data index i using 1:2:5 with points \
         pointtype (7 + 2 * (i % 4)) pointsize 0.5 \
         linecolor rgb variable title columnheader(1)
