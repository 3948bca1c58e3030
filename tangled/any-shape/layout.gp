# Tangled from the chapter any-shape; edit that.
load "diagram.gp"
cell(x, y, w, h, ink, name) = box(x, y, w, h, ink) . \
    sprintf("; set label '%s' at %f, %f center front font ',11'", name, \
    x + w / 2., y + h / 2.)
do for [k = 0:5] {
    set label "term " . k at -0.3, 0.5 - k right
    do for [j = 0:3] {
        ink = j == 1 ? pale_blue : "white"
        eval cell(1.6 * j, -k, 1.6, 1, ink, "" . (k % 3 * 4 + j))
    }
}
set label "four columns" at 3.2, 1.6 center
do for [y = 0:2] { do for [j = 0:3] {
    ink = j == 1 ? pale_blue : "white"
    eval cell(10 + 1.6 * j, -y, 1.6, 1, ink, "" . (4 * y + j))
} }
do for [j = 0:3] {
    eval cell(10 + 1.6 * j, -5, 1.6, 1, j == 1 ? pale_blue : "white", "" . j)
}
eval link(6.9, -0.5, 9.5, -0.5, blue)
eval link(12.4, -2.2, 12.4, -3.8, blue)
set label "the threads' sums" at 13.2, 1.6 center
set label "partial sums" at 16.7, -4.5
plot [-2.5:21] [-5.3:2.2] -99
