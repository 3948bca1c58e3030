# Tangled from the chapter stencil; edit that.
set datafile separator whitespace
unset border; unset tics; unset key; unset colorbox
set palette defined (0 "#10214b", 1 blue, 2 pale_orange, 3 orange, 4 "#c0392b")
set cbrange [0:100]
set size ratio -1
set multiplot layout 1, 3 margins 0.02, 0.98, 0.02, 0.98 spacing 0.02
do for [i = 0:2] { plot [0:95] [95:0] data index i matrix with image }
unset multiplot
