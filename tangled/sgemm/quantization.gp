# Tangled from the chapter sgemm; edit that.
load "diagram.gp"
do for [t = 0:3] {
    eval box(3 * (t % 2), -3 * (t / 2), 3, 3, pale_blue)
    set label "1" at 3 * (t % 2) + 1.5, 1.5 - 3 * (t / 2) center
}
do for [t = 0:8] {
    x = 12 + 3 * (t % 3); y = -3 * (t / 3)
    w = t % 3 < 2 ? 3 : 0.5; h = t / 3 < 2 ? 3 : 0.5
    eval box(x, y, 3, 3, "white"); eval box(x, y + 3 - h, w, h, pale_blue)
    set label sprintf("%d", t / 4 + 1) at x + 1.5, y + 1.4 center
}
plot [-7:28] [-6.2:3.2] -99
