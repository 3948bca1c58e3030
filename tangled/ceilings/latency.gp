# Tangled from the chapter ceilings; edit that.
load "diagram.gp"
step(t, y) = box(t, y, 4, 0.8, pale_blue) . ";" . box(t, y, 1, 0.8, blue)
do for [s = 0:4] {
    eval step(4 * s, 5)
    do for [c = 0:3] { eval step(4 * s + c, 3 - 0.9 * c) }
}
set label "one chain" at -0.4, 5.4 right
set label "four chains" at -0.4, 2 right
eval link(0, -0.3, 21, -0.3, grey); set label "time" at 21.3, -0.3
plot [-5:25] [-0.8:6] -99
