# Tangled from the chapter estimates; edit that.
set logscale xy
set xrange [5:3e4]; set yrange [5:3e4]
set xlabel "measured, in microseconds"
set ylabel "estimated, in microseconds"
set key top left
set grid xtics ytics linestyle 90
plot for [by in "0.5 1 2"] x * by linecolor rgb grey notitle, \
     for [i = 0:blocks - 1] data index i using 1:2:5 with points \
         pointtype (7 + 2 * i) pointsize 0.5 linecolor rgb variable \
         title columnheader(1)
