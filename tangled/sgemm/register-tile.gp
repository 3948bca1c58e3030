# Tangled from the chapter sgemm; edit that.
load "diagram.gp"
eval box(0, 0, 4, 12, pale_grey);  eval box(0, 6, 4, 3, pale_blue)
eval box(5, 13, 12, 4, pale_grey); eval box(11, 13, 3, 4, pale_orange)
do for [y = 0:3] { do for [x = 0:3] {
    eval box(5 + 3 * x, 3 * y, 3, 3, pale_grey)
} }
do for [r = 0:2] {
    eval box(1, 6 + r, 1, 1, blue); eval box(11 + r, 15, 1, 1, orange)
    do for [s = 0:2] { eval box(11 + s, 6 + r, 1, 1, "#9a9a9a") }
}
set label "slice of A\nTR × T" at -0.8, 7 right
set label "slice of B, T × TR" at 17.8, 15
set label "tile of C, TR × TR" at 17.8, 2
set label "a register tile, R × R" at 17.8, 7.5
set arrow from 17.6, 7.5 to 14.2, 7.5 filled
plot [-9:32] [-0.2:17.2] -99
