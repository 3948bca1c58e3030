# Tangled from the chapter primes; edit that.
set logscale xy
set format xy "10^{%L}"
set xlabel "the limit X"
set ylabel "seconds"
if (narrow) { set key above } else { set key outside right top }
load "curves.gp"
