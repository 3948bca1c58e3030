# Tangled from the chapter harness; edit that.
set grid ytics linestyle 90
plot for [i = 0:blocks - 1] data index i every ::1 using 1:2:3:4:5 \
         with yerrorbars pointtype 0 linecolor rgb variable notitle, \
     for [i = 0:blocks - 1] data index i using 1:2:5 with linespoints \
         linewidth 1.4 pointtype (7 + 2 * (i % 4)) pointsize 0.45 \
         linecolor rgb variable title columnheader(1)
