# Tangled from the chapter machine; edit that.
set logscale x 2
set logscale y
set xrange [5:1.6e6]
set yrange [1:600]
set xtics ("16 KiB" 16, "256 KiB" 256, "4 MiB" 4096, "64 MiB" 65536, \
    "1 GiB" 1048576)
set xlabel "size of the table"
set ylabel "nanoseconds for a load"
set key bottom right
load "curves.gp"
