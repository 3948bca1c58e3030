# Tangled from the chapter reduction; edit that.
set logscale x 2
set logscale y
set format x "2^{%L}"
set format y "10^{%L}"
set xtics 1024, 8
set xrange [700:4e8]
set xlabel "N"
if (narrow) { set key above } else { set key outside right top }
set ylabel "relative error"
load "curves.gp"
