# Tangled from the chapter attention; edit that.
load "diagram.gp"
do for [t = 0:3] {
    gap = 8 / 2**t
    do for [r = 0:7] {
        eval box(3 * r + (r > 3), -2.2 * t, 1.6, 1, r % gap ? "white" : blue)
        if (t > 0 && r % gap == 0 && r % (2 * gap)) {
            x = 3 * (r - gap) + (r - gap > 3) + 0.8; y = -2.2 * t + 1
            ink = t > 1 ? grey : orange
            eval link(x, y + 1.2, 3 * r + (r > 3) + 0.6, y, ink)
        }
    }
    name = t ? sprintf("round %d", t) : "start"
    set label name at -0.6, 0.5 - 2.2 * t right
}
set label "node 0" at 5.3, 1.8 center; set label "node 1" at 18.3, 1.8 center
plot [-9:29] [-6.8:2.6] -99
