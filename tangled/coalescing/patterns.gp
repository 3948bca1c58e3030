# Tangled from the chapter coalescing; edit that.
load "diagram.gp"
do for [side = 0:1] { do for [row = 0:7] { do for [j = 0:23] {
    touched = side == 0 ? j == 2 : row == 2 && j < 8
    fetched = side == 0 ? j < 8 : touched
    ink = touched ? blue : fetched ? pale_blue : "white"
    eval box(28 * side + j + 0.3 * (j / 8), -row, 1, 1, ink)
} } }
set label "a thread for each row: 8 threads, 8 sectors" at 12.3, -8.7 center
set label "a thread for each column: 8 threads, 1 sector" at 40.3, -8.7 center
plot [-1:54] [-10:1.5] -99
