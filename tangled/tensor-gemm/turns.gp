# Tangled from the chapter tensor-gemm; edit that.
load "diagram.gp"
set label "producer" at -0.5, 5.8 right
set label "consumer 0" at -0.5, 3.3 right
set label "consumer 1" at -0.5, 0.8 right
do for [step = 0:2] {
    x = 12 * step
    eval box(x, 5, 9, 1.6, pale_grey)
    set label sprintf("copy %d", step + 1) at x + 4.5, 5.8 center
    do for [c = 0:1] {
        y = 2.5 - 2.5 * c
        eval box(x + 6 * c, y, 6, 1.6, pale_blue)
        eval box(x + 6 * c + 6, y, 3.2, 1.6, pale_orange)
        set label sprintf("multiply %d", step) at x + 6 * c + 3, y + 0.8 center
        set label "promote" at x + 6 * c + 7.6, y + 0.8 center
    }
}
plot [-7:40] [-0.3:7] -99
