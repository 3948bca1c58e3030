# Tangled from the chapter flash-attention; edit that.
load "diagram.gp"
cell(x, y, w, ink, kind, n) = box(x, y, w, 1.6, ink) . \
    sprintf("; set label '%s%d' at %f, %f center", kind, n, x + w / 2., y + .8)
set label "consumer 0 weighs" at -0.5, 5.8 right
set label "tensor cores" at -0.5, 3.3 right
set label "consumer 1 weighs" at -0.5, 0.8 right
do for [step = 0:2] { do for [c = 0:1] {
    x = 12 * step + 6 * c; ink = c ? pale_orange : pale_blue
    eval cell(x, 2.5, 3, ink, "S", step + 1)
    eval cell(x + 3, 2.5, 3, ink, "P", step)
    eval cell(x + 3, 5 - 5 * c, 7, ink, "W", step + 1)
} }
plot [-11:41] [-0.3:7] -99
