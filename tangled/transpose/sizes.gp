# Tangled from the chapter transpose; edit that.
set logscale x 2
set xrange [28:4700]
set yrange [0:*]
set xlabel "N"
set ylabel "GB/s"
set key top left
load "curves.gp"
