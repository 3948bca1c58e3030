# Tangled from the chapter sort; edit that.
load "diagram.gp"
cell(x, y, w, h, ink, name) = box(x, y, w, h, ink) . \
    sprintf("; set label '%s' at %f, %f center front font ',12'", name, \
    x + w / 2., y + h / 2.)
array ink[3] = [pale_blue, pale_orange, "#cdebdd"]
array count[6] = [2, 1, 1, 3, 3, 2]
at = 0
do for [d = 0:2] {
    set label "digit " . d at 4 * d + 2, 2.7 center
    set label "digit " . d at 4 * d + 18, 2.7 center
    do for [w = 0:1] {
        n = count[2 * d + w + 1]
        eval cell(4 * d, -2 * w, 4, 2, ink[d + 1], "" . n)
        eval cell(4 * d + 16, -2 * w, 4, 2, ink[d + 1], "" . at)
        eval cell(2 * at + 2, -6.5, 2 * n, 1.8, ink[d + 1], "w" . w)
        set label "" . at at 2 * at + 2, -7.3 center font ",10"
        at = at + n
    }
}
do for [w = 0:1] { set label "warp " . w at -0.4, 1 - 2 * w right }
eval link(12.6, 0, 15.4, 0, blue)
set label "counts" at 6, -2.9 center
set label "starts" at 22, -2.9 center
set label "the tile" at 1.5, -5.6 right
plot [-5:29] [-8:3.6] -99
