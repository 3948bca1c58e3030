# Tangled from the chapter tsp; edit that.
load "diagram.gp"
do for [b = 0:32] {
    eval box(2 * (b % 11), 1.6 * (b / 11), 1.8, 1.6, b < 28 ? blue : pale_grey)
}
set label "one column for each SM" at 11, -0.8 center
eval link(-0.8, 0, -0.8, 4.8, grey); set label "time" at -1.2, 2.4 right
plot [-5:26] [-1.5:5.1] -99
