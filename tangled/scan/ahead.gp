# Tangled from the chapter scan; edit that.
set xrange [0:25]
set yrange [0:*]
set xlabel "distance ahead (MiB)"
set ylabel "GB/s"
unset key
load "curves.gp"
