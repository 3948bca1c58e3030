# Tangled from the chapter attention; edit that.
set logscale xy
set xrange [5:1.5e7]
set xtics ("8 B" 8, "512 B" 512, "32 KiB" 32768, "2 MiB" 2097152)
set xlabel "size of the message"
set ylabel "microseconds"
set key top left
do for [i = 0:62] { do for [m = 0:1] {
    t(x) = 1e6 * (m ? a1 + b1 * x : a0 + b0 * x)
    x0 = 8 * 1.25**i; x1 = 1.25 * x0
    set arrow from x0, t(x0) to x1, t(x1) nohead linecolor rgb grey
} }
load "curves.gp"
