# Tangled from the chapter first-program; edit that.
load "diagram.gp"
array step[3] = ["upload", "kernel", "download"]
array ink[3] = [pale_blue, pale_orange, pale_grey]
do for [s = 0:2] {
    set label step[s + 1] at -0.5, 8.1 - 1.3 * s right
    set label step[s + 1] at -0.5, 3.1 - 1.3 * s right
    eval box(8 * s, 7.5 - 1.3 * s, 8, 1.2, ink[s + 1])
    do for [p = 0:3] {
        eval box(2 * (s + p), 2.5 - 1.3 * s, 2, 1.2, ink[s + 1])
        set label sprintf("%d", p) at 2 * (s + p) + 1, 3.1 - 1.3 * s \
            center front
    }
}
eval link(16, 0.5, 24, 0.5, grey)
set label "time" at 20, 1.2 center
plot [-5:25] [-0.4:9] -99
