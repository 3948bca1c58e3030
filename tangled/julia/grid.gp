# Tangled from the chapter julia; edit that.
load "diagram.gp"
eval box(0, 2.5, 21.5, 13.5, pale_blue)
eval box(8, 8, 4, 4, orange)
do for [i = 0:6] { eval leg(4 * i, 0, 4 * i, 16) }
do for [i = 0:4] { eval leg(0, 4 * i, 24, 4 * i) }
do for [y = 0:15] { do for [x = 0:15] {
    ink = y == 2 || y == 3 ? orange : y / 2 % 2 ? pale_orange : "white"
    eval box(32 + x, 15 - y, 1, 1, ink)
} }
eval link(12, 10, 31.5, 10, "black")
set label "the grid, over the image" at 12, -1.6 center
set label "one block of 16 × 16 threads" at 40, -1.6 center
set label "one warp" at 49, 13 left
plot [-1:57] [-3:16.5] -99
