# Tangled from the chapter first-program; edit that.
load "diagram.gp"
do for [i = 0:18] {
    ink = i % 8 == 5 ? orange : i % 8 < 4 ? pale_blue : pale_orange
    eval box(2 * i, 0, 2, 1.6, ink)
    set label sprintf("%d", i) at 2 * i + 1, 0.8 center front
    if (i < 8) {
        eval box(2 * i, 4, 2, 1.6, ink)
        set label sprintf("%d", i % 4) at 2 * i + 1, 4.8 center front
        eval link(2 * i + 1, 4, 2 * i + 1, 1.6, grey)
    }
}
set label "block 0" at 4, 6.5 center
set label "block 1" at 12, 6.5 center
set label "threads" at -0.6, 4.8 right
set label "array" at -0.6, 0.8 right
eval hop(11, 27, 0, -1.5)
set label "stride: the size of the grid" at 19, -2.4 center
plot [-5:38.5] [-3.2:7.3] -99
