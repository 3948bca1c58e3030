# Tangled from the chapter training; edit that.
load "diagram.gp"
do for [side = 0:1] {
    do for [i = 0:4] { do for [j = 0:i] {
        mine = side ? i == 3 : j == 1
        ink = !mine ? pale_grey : side ? pale_orange : pale_blue
        eval box(11 * side + j, 5 - i, 1, 1, ink)
    } }
    set label "keys" at 11 * side + 2.5, 6.5 center
    set label "queries" at 11 * side - 0.5, 3.5 center rotate by 90
}
eval link(1.5, 4.6, 1.5, 0.4, blue)
set label "dK and dV of these keys" at 1.5, -0.1 center
eval link(11.4, 2.5, 16.2, 2.5, orange)
set label "dQ of these\nqueries" at 16.4, 2.8 left
plot [-2.5:20.5] [-0.6:7] -99
