# Tangled from the chapter tensor-gemm; edit that.
load "diagram.gp"
cell(x, y, w, h, ink, name) = box(x, y, w, h, ink) . \
    sprintf("; set label '%s' at %f, %f center front font ',9'", name, \
    x + w / 2., y + h / 2.)
ink(lane) = lane == 9 ? pale_orange : "white"
do for [r = 0:15] {
    do for [c = 0:7] {
        lane = r % 8 * 4 + c % 4
        eval cell(2 * c, -r, 2, 1, ink(lane), "" . lane)
        if (c < 4) { eval cell(37 + 2 * c, -r, 2, 1, ink(lane), "" . lane) }
        lane = c * 4 + r / 2 % 4
        if (r % 2) { eval cell(20 + 1.6 * c, -r, 1.6, 2, ink(lane), "" . lane) }
    }
}
set label "A, 16 by 16" at 8, 1.9 center
set label "B, 16 by 8" at 26.4, 1.9 center
set label "sums, 16 by 8" at 41, 1.9 center
set label "×" at 18, -7 center
set label "=" at 35, -7 center
plot [-1:47] [-15.3:2.8] -99
