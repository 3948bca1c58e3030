# Tangled from the chapter ceilings; edit that.
set logscale x 2
set xtics (0.125, 0.5, 2, 8, 32, 128, 512)
set xrange [0.1:640]
set yrange [0:*]
set xlabel "size of the two arrays together (MiB)"
set ylabel "GB/s"
set key top left
load "curves.gp"
