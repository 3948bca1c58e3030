# Tangled from the chapter stencil; edit that.
load "diagram.gp"
cell(x, y, w, h, ink, name) = box(x, y, w, h, ink) . \
    sprintf("; set label '%s' at %f, %f center front font ',11'", name, \
    x + w / 2., y + h / 2.)
array name[3] = ["north", "centre", "south"]
do for [r = 0:2] {
    set label name[r + 1] at -0.3, 0.5 - r right
    do for [i = 0:11] {
        ink = i / 4 == 1 ? pale_blue : "white"
        ink = r == 1 && (i == 3 || i == 8) ? orange : ink
        eval cell(1.3 * i + 0.4 * (i / 4), -r, 1.3, 1, ink, \
                  r == 1 ? "xyzw"[i % 4 + 1:i % 4 + 1] : " ")
    }
}
do for [l = 0:2] { set label "lane " . (l + 4) at 5.6 * l + 2.6, 1.6 center }
plot [-2.5:17] [-2.3:2.2] -99
