# Tangled from the chapter masked-matmul; edit that.
load "diagram.gp"
cell(x, y, w, h, ink, name) = box(x, y, w, h, ink) . \
    sprintf("; set label '%s' at %f, %f center front font ',9'", name, \
    x + w / 2., y + h / 2.)
do for [r = 0:15] { do for [c = 0:7] {
    lane = r % 8 * 4 + c % 4
    ink = lane == 1 ? pale_orange : "white"
    eval cell(2 * c, -r, 2, 1, ink, "" . lane)
} }
set label "16 terms" at 8, 1.9 center
set label "16 rows" at -0.5, -7 right
do for [j = 0:1] { do for [k = 0:1] {
    eval box(26 + 8 * j, -7 - 8 * k, 8, 8, pale_blue)
    set label "" . (256 * j + 128 * k) at 30 + 8 * j, -3 - 8 * k center front
} }
eval box(26, -7, 1, 8, orange)
set label "16 columns" at 34, 1.9 center
set label "16 terms" at 25.5, -7 right
plot [-6:43] [-15.3:2.8] -99
