# Tangled from the chapter operators; edit that.
load "diagram.gp"
do for [step = 0:3] { do for [lane = 0:7] {
    x = 2 * lane; y = -1.6 * step; apart = 2 ** step
    from = lane < apart ? 0 : lane - apart + 1
    eval box(x - 0.7, y - 0.35, 1.4, 0.7, from == 0 ? pale_blue : pale_grey)
    name = from == lane ? sprintf("%d", lane) : sprintf("%d–%d", from, lane)
    set label name at x, y center
    if (step < 3) { eval link(x, y - 0.35, x, y - 1.25, grey) }
    if (step < 3 && lane + apart < 8) {
        eval link(x + 0.3, y - 0.35, x + 2 * apart - 0.4, y - 1.25, blue)
    }
} }
plot [-1:15] [-5.3:0.5] -99
