# Tangled from the chapter scan; edit that.
load "diagram.gp"
array word[8] = ["ALL 7", "ALL 12", "OWN 4", "ALL 25", "OWN 3", "OWN 6", \
    "OWN 2", "0"]
array ink[8] = [pale_orange, pale_orange, pale_blue, pale_orange, pale_blue, \
    pale_blue, pale_blue, "white"]
do for [i = 0:7] {
    eval box(4 * i, 0, 3.6, 1.5, ink[i + 1])
    set label word[i + 1] at 4 * i + 1.8, 0.75 center front
    set label sprintf("tile %d", i) at 4 * i + 1.8, -0.8 center
}
do for [i = 3:5] { eval hop(25.8, 4 * i + 1.8, 1.5, 3) }
set label "prefix = 6 + 3 + 25" at 19.8, 3.8 center
plot [-0.5:32] [-1.6:4.8] -99
