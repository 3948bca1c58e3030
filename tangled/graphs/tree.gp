# Tangled from the chapter graphs; edit that.
load "diagram.gp"
array X[9] = [0, 6, 6, 12, 12, 12, 18, 18, 24]
array Y[9] = [0, 2, -2, 3.2, -3.2, 0, 2, -2, 0]
edge(a, b, heavy) = sprintf("set arrow from %f, %f to %f, %f nohead back \
    linewidth %d linecolor rgb '%s'", X[a + 1], Y[a + 1], X[b + 1], Y[b + 1], \
    heavy ? 3 : 1, heavy ? blue : grey)
heavy = "01 02 13 24 25 36 47"; light = "12 15 56 67"
do for [e in heavy] { eval edge(e[1:1] + 0, e[2:2] + 0, 1) }
do for [e in light] { eval edge(e[1:1] + 0, e[2:2] + 0, 0) }
do for [v = 0:8] {
    set object circle at X[v + 1], Y[v + 1] size 0.8 front fillstyle solid \
        border rgb "#555555" fillcolor rgb (v < 8 ? pale_blue : "white")
    set label "" . v at X[v + 1], Y[v + 1] center front
}
do for [d = 0:3] { set label sprintf("depth %d", d) at 6 * d, -5 center }
set label "not reached" at 24, -5 center
plot [-2.5:27] [-5.8:4.3] -99
