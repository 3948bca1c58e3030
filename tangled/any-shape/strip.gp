# Tangled from the chapter any-shape; edit that.
load "diagram.gp"
do for [line = 0:15] { do for [k = 0:31] {
    mine = line % 8 == 2 && k % 4 == 1
    eval box(k, -line, 1, 1, mine ? orange : "white")
} }
set label "line 2" at -0.5, -1.5 right
set label "line 10" at -0.5, -9.5 right
set label "32 terms" at 16, 2.2 center
plot [-7:39] [-15.5:3.4] -99
