# Tangled from the chapter scan; edit that.
load "diagram.gp"
do for [r = 0:2] {
    set label sprintf("row %d", r) at -0.4, 0.5 - 1.3 * r right
    set label "..." at 25.6, 0.5 - 1.3 * r
    do for [i = 0:15] {
        x = 1.5 * i + 0.3 * (i / 4)
        eval box(x, -1.3 * r, 1.5, 1, i / 4 == 1 ? pale_blue : "white")
        set label sprintf("%d", 128 * r + i) at x + 0.75, 0.5 - 1.3 * r center \
            front font ",10"
    }
}
do for [l = 0:3] { set label sprintf("lane %d", l) at 6.3 * l + 3, 1.7 center }
plot [-3:27.5] [-3:2.4] -99
