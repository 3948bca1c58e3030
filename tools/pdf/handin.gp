# Each of a student's measurements, over the book's.
stats data using 2 nooutput
set xrange [0:1.2 * (STATS_max > 1 ? STATS_max : 1)]
set yrange [STATS_records - 0.4:-0.6]
set ytics scale 0 noenhanced
set lmargin at screen 0.48
set xlabel "mine over the book's; less is better"
unset key
set arrow from 1, graph 0 to 1, graph 1 nohead front dashtype 2
plot data using ($2 / 2):0:($2 / 2):(0.33):ytic(1) with boxxyerror linecolor rgb blue, \
     data using 2:0:(sprintf("%.2f", $2)) with labels left offset 0.6, 0
