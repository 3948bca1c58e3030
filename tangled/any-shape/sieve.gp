# Tangled from the chapter any-shape; edit that.
load "diagram.gp"
part(x, y, w, ink, name) = box(x, y, w, 2, ink) . \
    sprintf("; set label '%s' at %f, %f center", name, x + w / 2.0, y + 1)
eval part(0, 5, 9, pale_blue, "is its sum large?")
eval part(13, 5, 9, pale_blue, "audit: is S large?")
eval part(26, 5, 9, pale_blue, "few such nearby?")
eval part(39, 5, 8, pale_orange, "redo it in thirds")
eval part(0, 0, 22, pale_orange, "keep what the halves gave")
eval part(26, 0, 9, pale_orange, "repair it in FP32")
do for [x = 0:26:13] {
    eval link(x + 9, 6, x + 13, 6, grey)
    eval link(x + 4.5, 5, x + 4.5, 2, grey)
    set label "no" at x + 11, 6.8 center
    set label "yes" at x + 5, 3.5 left
}
plot [-0.5:47.5] [-0.5:7.5] -99
