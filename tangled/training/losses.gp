# Tangled from the chapter training; edit that.
set datafile separator whitespace
array THEIRS[300]
stats data index 0 using (THEIRS[int($1)] = $2) nooutput
set multiplot layout 1, 2
set xlabel "step"; set xtics 100
set ylabel "loss"
plot data index 0 with lines linewidth 3 linecolor rgb grey title "PyTorch", \
     data index 1 with lines linecolor rgb blue title "ours"
set ylabel "difference"; set logscale y; set format y "10^{%T}"
plot data index 1 using 1:(abs($2 - THEIRS[int($1)])) \
     with points pointtype 7 pointsize 0.2 linecolor rgb blue notitle
unset multiplot
