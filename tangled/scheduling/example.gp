# Tangled from the chapter scheduling; edit that.
load "diagram.gp"
array core[6] = [0, 1, 1, 0, 0, 1]
array start[6] = [0, 0, 2, 2, 6, 6]
array span[6] = [2, 2, 3, 4, 1, 2]
array priority[6] = [0, 1, 1, 2, 0, 1]
array ink[3] = [pale_blue, pale_orange, pale_grey]
do for [i = 1:6] {
    y = 2.8 - 1.4 * core[i]
    eval box(3 * start[i], y, 3 * span[i], 1.2, ink[priority[i] + 1])
    set label sprintf("task %d", i - 1) center front \
        at 3 * start[i] + 1.5 * span[i], y + 0.6
}
do for [c = 0:2] { set label sprintf("core %d", c) at -3, 3.4 - 1.4 * c }
do for [t = 0:8] { set label sprintf("%d", t) at 3 * t, -0.7 center }
eval link(0, -0.1, 25.5, -0.1, "black")
set label "time" at 26, -0.1
plot [-3.5:29] [-1.4:4.2] -99
