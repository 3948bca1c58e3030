# Tangled from the chapter transpose; edit that.
load "diagram.gp"
do for [side = 0:1] {
    do for [r = 0:15] {
        eval box(37 * side, -r, 32, 1, "white")
        eval box(37 * side + (2 * (32 + side) * r) % 32, -r, 2, 1, blue)
    }
    set label "bank 0" at 37 * side, 2.2 left
    set label "bank 31" at 37 * side + 32, 2.2 right
}
set label "pitch 32: sixteen wavefronts" at 16, -16.7 center
set label "pitch 33: one wavefront" at 53, -16.7 center
plot [-1:70] [-18:3.5] -99
