# Tangled from the chapter sgemm; edit that.
load "diagram.gp"
do for [stage = 0:2] {
    y = 4 - 2 * stage
    set label sprintf("stage %d", stage) at -0.5, y + 0.8 right
    do for [step = 0:4] {
        ahead = (stage - step + 6) % 3
        ink = ahead == 0 ? pale_blue : ahead == 1 ? pale_grey : pale_orange
        eval box(4 * step, y, 3.7, 1.6, ink)
        set label sprintf("%d", step + ahead) at 4 * step + 1.85, y + 0.8 center
    }
}
do for [step = 0:4] {
    set label sprintf("step %d", step) at 4 * step + 1.85, 6.4 center
}
eval box(22, 4.3, 1, 1, pale_blue);   set label "multiplied" at 23.5, 4.8
eval box(22, 2.3, 1, 1, pale_grey);   set label "arriving" at 23.5, 2.8
eval box(22, 0.3, 1, 1, pale_orange); set label "being sent for" at 23.5, 0.8
plot [-5:31] [-0.2:7.2] -99
