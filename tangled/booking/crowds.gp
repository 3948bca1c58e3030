# Tangled from the chapter booking; edit that.
set logscale xy
set format y "10^{%L}"
set xrange [0.8:12500]
set xlabel "trains"
set ylabel "microseconds"
if (narrow) { set key above } else { set key outside right top }
load "curves.gp"
