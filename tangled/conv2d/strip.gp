# Tangled from the chapter conv2d; edit that.
load "diagram.gp"
do for [r = 0:3] { do for [c = 0:11] {
    eval box(c, -r, 1, 1, r == 1 && c >= 2 && c < 10 ? green : "white")
} }
do for [r = 0:2] { do for [c = 0:2] {
    eval box(16 + c, -r, 1, 1, c < 2 || r == 2 ? "white" : r ? blue : orange)
} }
do for [r = 0:1] { do for [c = 0:7] {
    eval box(23 + c, -1 - r, 1, 1, r ? orange : blue)
} }
set label "×" at 14, -0.5 center
eval link(19.7, -0.5, 22.3, -0.5, grey)
set label "four rows of input" at 6, -4 center
set label "filter" at 17.5, -4 center
set label "two rows of sums" at 27, -4 center
plot [-1:32] [-5:1.5] -99
