# Tangled from the chapter harness; edit that.
set datafile separator tab
set border 3 linecolor rgb "#555555"
set tics nomirror out scale 0.6 textcolor rgb "#222222"
set style line 90 linecolor rgb "#dddddd" linewidth 0.6
set key noenhanced Left reverse samplen 2
set style fill solid 1 noborder
set errorbars 0.6
set pointintervalbox 0.001
set xlabel offset 0, 0.5
set xtics offset 0, 0.2
blue = "#1f6fb2"; orange = "#e08214"; green = "#2a9d6f"; grey = "#8a8a8a"
pale_blue = "#cfe2f3"; pale_orange = "#fde3c2"; pale_grey = "#f0f0f0"
