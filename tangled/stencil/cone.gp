# Tangled from the chapter stencil; edit that.
load "diagram.gp"
do for [t = 0:3] {
    set label (t ? sprintf("after step %d", t) : "loaded") \
        at -0.5, 0.6 - 1.5 * t right
    do for [i = 0:13] {
        ink = i < t || i > 13 - t ? "white" : i < 3 || i > 10 ? pale_orange : \
            pale_blue
        eval box(1.6 * i, -1.5 * t, 1.6, 1.2, ink)
    }
}
set label "halo" at 2.4, 1.9 center
set label "own cells" at 11.2, 1.9 center
set label "halo" at 20, 1.9 center
plot [-6:23] [-4.8:2.6] -99
