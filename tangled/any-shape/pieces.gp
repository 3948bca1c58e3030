# Tangled from the chapter any-shape; edit that.
set logscale xy 2
set xrange [0.85:150]
set xlabel "pieces"
set ylabel "microseconds"
unset key
load "curves.gp"
