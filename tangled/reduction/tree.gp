# Tangled from the chapter reduction; edit that.
load "diagram.gp"
do for [r = 0:3] {
    left = 8 / 2**r
    do for [i = 0:left - 1] {
        eval box(3 * i, -2.4 * r, 2.4, 1, r == 3 ? orange : pale_blue)
        to = 3 * (r < 3 ? i % (left / 2) : 0) + 1.2
        if (r < 3) {
            eval link(3 * i + 1.2, -2.4 * r, to, -2.4 * r - 1.4, grey)
        }
    }
    if (r < 3) { set label "barrier" at -1, -2.4 * r - 0.7 right }
}
plot [-6:25] [-7.6:1.4] -99
