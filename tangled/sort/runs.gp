# Tangled from the chapter sort; edit that.
load "diagram.gp"
array count[9] = [3, 2, 3, 2, 4, 2, 4, 1, 3]
array ink[3] = [pale_blue, pale_orange, "white"]
to = 1
do for [d = 0:2] { do for [t = 0:2] {
    from = 9 * t + sum [e = 1:d] count[3 * t + e]
    w = count[3 * t + d + 1]
    eval box(from, 4.5, w, 1.2, ink[d + 1])
    eval box(to, 0, w, 1.2, ink[d + 1])
    set label sprintf("%d", d) at from + w / 2.0, 5.1 center front
    set label sprintf("%d", d) at to + w / 2.0, 0.6 center front
    eval link(from + w / 2.0, 4.5, to + w / 2.0, 1.2, grey)
    to = to + w
} }
do for [t = 0:2] { set label sprintf("tile %d", t) at 9 * t + 4, 6.4 center }
set label "output" at 0.6, 0.6 right
plot [-2.5:26.5] [-0.4:7.2] -99
