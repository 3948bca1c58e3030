# Tangled from the chapter any-shape; edit that.
load "diagram.gp"
do for [way = 0:1] {
    do for [line = 0:7] { do for [k = 0:31] {
        mine = way ? k < 4 : line == 0
        eval box(36 * way + k, -line, 1, 1, mine ? orange : "white")
    } }
    set label "32 terms" at 36 * way + 16, 2.4 center
}
plot [-0.5:68.5] [-7.5:3.8] -99
