# Tangled from the chapter tensor-gemm; edit that.
load "diagram.gp"
cell(x, y, w, h, ink, name) = box(x, y, w, h, ink) . \
    sprintf("; set label '%s' at %f, %f center front font ',11'", name, \
    x + w / 2., y + h / 2.)
array ink[2] = [pale_blue, pale_orange]
do for [s = 0:1] {
    terms = sprintf("%d to %d", 64 * s, 64 * s + 63)
    eval cell(6 * s, 0, 6, 6, ink[s + 1], terms)
    do for [part = 0:1] {
        x = 17 + 13 * s + 6.2 * part
        eval cell(x, 0, 5.6, 6, ink[s + 1], part ? "low" : "high")
        do for [q = 0:7] { eval box(x + 0.7 * q, 5, 0.7, 1, "white") }
    }
    set label "step " . s at 23 + 13 * s, -1 center
}
eval box(0, 5, 12, 1, "white")
set label "a line" at -0.4, 5.5 right
set label "floats" at 6, -1 center
eval link(12.7, 3, 16.3, 3, blue)
plot [-4.5:42.5] [-2:6.6] -99
