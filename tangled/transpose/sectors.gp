# Tangled from the chapter transpose; edit that.
load "diagram.gp"
do for [way = 0:1] {
    y = -3.6 * way
    do for [i = 0:24] {
        tile = (i + 3 * way) / 8
        eval box(i + 3, y, 1, 1, tile % 2 ? pale_orange : pale_blue)
        set label sprintf("%d", i) at i + 3.5, y + 0.5 center front font ",9"
    }
    do for [s = 0:7] {
        set arrow from 4 * s, y - 0.5 to 4 * s, y + 1.5 nohead linewidth 2 front
    }
}
do for [s = 0:6] { set label "sector" at 4 * s + 2, 2 center tc rgb "#555555" }
plot [-0.5:28.5] [-4.4:2.8] -99
