# Tangled from the chapter machine; edit that.
load "diagram.gp"
array ink[4] = [pale_blue, pale_orange, "#cdebdd", "#e3d7ef"]
do for [way = 0:1] {
    set label (way ? "four warps" : "one warp") at -0.5, 1 - 3 * way right
    do for [c = 0:11] {
        busy = way || c % 4 == 0
        eval box(2 * c, -3 * way, 2, 2, busy ? ink[c % 4 + 1] : "white")
        if (busy) {
            set label "ABCD"[c % 4 + 1:c % 4 + 1] . (c / 4 + 1) \
                at 2 * c + 1, 1 - 3 * way center front
        }
    }
}
set label "cycles" at 22.5, -3.9 right
eval link(22.7, -3.9, 24, -3.9, grey)
plot [-5:24.5] [-4.6:2.4] -99
