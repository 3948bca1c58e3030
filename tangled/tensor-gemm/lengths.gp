# Tangled from the chapter tensor-gemm; edit that.
set logscale x 2
set logscale y
set xrange [105:*]
set format y "10^{%T}"
set xlabel "terms, K"
set ylabel "relative error"
set key top left
load "curves.gp"
