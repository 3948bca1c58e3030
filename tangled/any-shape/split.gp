# Tangled from the chapter any-shape; edit that.
load "diagram.gp"
array ink[3] = [blue, orange, green]
do for [p = 0:2] {
    eval box(3 * p, 3.5, 3, 2, ink[p + 1])
    eval box(11, 6 - 3 * p, 2, 3, ink[p + 1])
    eval box(18 + 4 * p, 3.5, 2, 2, ink[p + 1])
    set label (p < 2 ? "+" : "=") at 21 + 4 * p, 4.5 center
}
eval box(30, 3.5, 2, 2, pale_grey); eval link(14, 4.5, 17, 4.5, grey)
set label "×" at 10, 4.5 center
set label "A" at 4.5, 2.4 center; set label "B" at 13.8, 1
set label "partial sums" at 23, 2.4 center; set label "C" at 31, 2.4 center
plot [-3:35] [-0.2:9.2] -99
