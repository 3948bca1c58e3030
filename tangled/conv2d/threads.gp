# Tangled from the chapter conv2d; edit that.
set logscale x 2
set xrange [0.9:36]
set yrange [0:*]
set xlabel "threads"
set ylabel "speed-up over serial"
set key top left
load "curves.gp"
