# Tangled from the chapter sparse; edit that.
load "diagram.gp"
array rows[4] = ["ab", "", "cdef", "gh"]
slot(x, r, j, place) = box(x + 2 * j, -2 * r, 2, 2, \
    j < strlen(rows[r + 1]) ? pale_blue : "#dddddd") . \
    sprintf("; set label '%s' at %f, %f center front; set label '%d' \
    at %f, %f right front font ',9'", rows[r + 1][j + 1:j + 1], \
    x + 2 * j + 0.8, 1.2 - 2 * r, place, x + 2 * j + 1.9, 0.4 - 2 * r)
do for [r = 0:3] {
    set label sprintf("row %d", r) at -0.5, 1 - 2 * r right
    do for [j = 0:3] { eval slot(0, r, j, 4 * j + r) }
    do for [j = 0:(r < 2 ? 1 : 3)] { eval slot(14, r, j, \
        4 * (r / 2) + 2 * j + r % 2) }
}
set arrow from 13.3, -2 to 22.7, -2 nohead linewidth 2 front
set label "slice 0" at 22.7, 0
set label "slice 1" at 22.7, -4
plot [-4:27] [-6.3:2.3] -99
