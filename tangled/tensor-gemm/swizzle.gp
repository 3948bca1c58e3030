# Tangled from the chapter tensor-gemm; edit that.
load "diagram.gp"
do for [k = 0:1] { do for [r = 0:7] { do for [q = 0:7] {
    x = 13 * k + (k ? q ^ r : q)
    eval box(x, -r, 1, 1, q == 2 ? orange : "white")
    set label sprintf("%d", q) at x + 0.5, 0.5 - r center
} } }
plot [-4.5:25.5] [-7.2:1.2] -99
