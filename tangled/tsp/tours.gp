# Tangled from the chapter tsp; edit that.
unset key; unset tics
set border 15 linecolor rgb "#bbbbbb"
set size ratio -1
set datafile separator whitespace
set xrange [-30:1030]; set yrange [-30:1030]
set multiplot layout 1, 3 margins 0.01, 0.99, 0.01, 0.99 spacing 0.02
do for [i = 0:2] {
    plot data index i with lines linewidth (i == 1 ? 0.5 : 1.2) \
             linecolor rgb blue, \
         data index i with points pointtype 7 pointsize (i ? 0.2 : 0.5) \
             linecolor rgb orange
}
unset multiplot
