# Tangled from chapters/90-harness.nw; edit that file.
set grid ytics linestyle 90
plot for [i = 0:blocks - 1] data index i using 1:2:5 with linespoints \
         linewidth 1.6 pointtype (5 + 2 * (i % 5)) pointsize 0.55 \
         linecolor rgb variable title columnheader(1), \
     for [i = 0:blocks - 1] data index i every ::1 using 1:2:3:4:5 \
         with yerrorbars pointtype -1 linecolor rgb variable notitle
