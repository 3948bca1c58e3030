# Tangled from the chapter harness; edit that.
stats data using 4 nooutput
set xrange [0:(narrow ? 1.35 : 1.16) * STATS_max]
if (narrow) { set format x "" }
set yrange [STATS_records - 0.4:-0.6]
set ytics scale 0 noenhanced
if (longest > 14) { set lmargin longest + 4 }
set grid xtics linestyle 90
unset key
plot data using ($2 / 2):0:($2 / 2):(0.33):5:ytic(1) \
         with boxxyerror linecolor rgb variable, \
     data using 2:0:3:4 with xerrorbars pointtype -1 linecolor rgb "black", \
     data using 4:0:6 with labels left offset 0.6, 0 noenhanced
