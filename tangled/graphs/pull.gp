# Tangled from the chapter graphs; edit that.
load "diagram.gp"
dot(x, y, ink) = sprintf("set object circle at %f, %f size 0.55 front \
    fillstyle solid border rgb '#555555' fillcolor rgb '%s'", x, y, ink)
do for [way = 0:1] {
    x = 16 * way
    do for [i = 0:3] {
        eval dot(x + 3 * i, 5, blue)
        do for [j = 0:2] {
            if (!way) { eval link(3 * i, 4.45, 1.05 + 3 * j + 0.3 * i, 0.6, \
                blue) }
            if (way && i) { set arrow from x + 3 * i, 4.45 to x + 1.5 + 3 * \
                j, 0.55 \
                nohead linecolor rgb "#dddddd" back }
            if (way && !i) { eval link(x + 1.5 + 3 * j, 0.55, x + 0.25 * j, \
                4.4, orange) }
        }
    }
    do for [j = 0:2] { eval dot(x + 1.5 + 3 * j, 0, "white") }
    set label (way ? "pull" : "push") at x + 4.5, -1.4 center
}
set label "frontier" at 12.5, 5 center
set label "not reached" at 12.5, 0 center
plot [-1:26] [-2.2:6] -99
