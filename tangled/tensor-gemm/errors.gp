# Tangled from the chapter tensor-gemm; edit that.
set logscale y
set format y "10^{%T}"
set xrange [-0.5:3.5]
set yrange [1e-8:1]
set xtics ("signed" 0, "positive" 1, "wide" 2, "cancelling" 3) scale 0
set ylabel "relative error"
set key above
set grid ytics linestyle 90
set boxwidth 0.18
plot for [i = 0:blocks - 1] data index i using ($1 + 0.2 * i - 0.3):2:5 \
    with boxes linecolor rgb variable title columnheader(1)
