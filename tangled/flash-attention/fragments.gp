# Tangled from the chapter flash-attention; edit that.
load "diagram.gp"
do for [side = 0:1] { do for [i = 0:3] { do for [j = 0:7] {
    x = 22 * side + 2 * j + (side == 0 && j > 3 ? 0.6 : 0)
    y = 7.2 - 1.4 * i - (i > 1 ? 1.2 : 0)
    lane = i % 2 * 4 + j % 4
    eval box(x, y, 2, 1.4, lane == 5 ? pale_orange : pale_grey)
    set label sprintf("%d", lane) at x + 1, y + 0.7 center
} } }
do for [i = 0:3] {
    y = 7.9 - 1.4 * i - (i > 1 ? 1.2 : 0)
    set label sprintf("row %d", i / 2 * 8 + i % 2) at -0.4, y right
}
set label "scores, keys 0–7" at 4, 9.5 center
set label "keys 8–15" at 12.6, 9.5 center
set label "weights, keys 0–15" at 30, 9.5 center
eval link(17.4, 5.2, 21.2, 5.2, grey)
set label "softmax" at 19.3, 6.3 center
plot [-4:39] [1.4:10.3] -99
