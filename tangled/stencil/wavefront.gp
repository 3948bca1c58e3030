# Tangled from the chapter stencil; edit that.
load "diagram.gp"
array name[5] = ["y", "y - 1", "y - 2", "y - 3", "y - 4"]
array title[4] = ["input", "after 1 step", "after 2 steps", "output"]
do for [r = 0:4] { set label "row " . name[r + 1] at -0.5, 1.4 * r + 0.6 right }
do for [t = 0:3] {
    set label title[t + 1] at 7 * t + 2.5, 7.6 center
    eval box(7 * t, 1.4 * t, 5, 1.2, pale_orange)
    do for [r = 1:(t < 3 ? 2 : 0)] {
        eval box(7 * t, 1.4 * (t + r), 5, 1.2, pale_blue)
    }
    do for [r = 0:(t < 3 ? 2 : -1)] {
        eval link(7 * t + 5, 1.4 * (t + r) + 0.6, 7 * t + 7, 1.4 * t + 2, grey)
    }
}
plot [-5:27] [-0.3:8.3] -99
