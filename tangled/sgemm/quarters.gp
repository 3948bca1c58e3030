# Tangled from the chapter sgemm; edit that.
load "diagram.gp"
cell(x, y, w, h, ink, name) = box(x, y, w, h, ink) . \
    sprintf("; set label '%s' at %f, %f center front font ',10'", name, \
    x + w / 2., y + h / 2.)
do for [way = 0:1] { do for [r = 0:7] { do for [c = 0:7] {
    t = way ? r % 4 * 4 + c % 4 : r / 2 * 4 + c / 2
    ink = t == 5 ? pale_orange : t / 4 == 1 ? pale_blue : "white"
    eval cell(11 * way + c, -r, 1, 1, ink, "" . t)
} } }
plot [-0.5:19.5] [-7.3:1.3] -99
