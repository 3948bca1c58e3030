# Tangled from the chapter histogram; edit that.
set logscale x 2
set xrange [3.5:220]
set yrange [0:*]
set xlabel "size of the table (MiB)"
set ylabel "GB/s"
set key bottom left
load "curves.gp"
