# Tangled from the chapter any-shape; edit that.
load "diagram.gp"
part(x, y, w, ink, name) = box(x, y, w, 2, ink) . \
    sprintf("; set label '%s' at %f, %f center", name, x + w / 2.0, y + 1)
eval part(0, 4, 6, pale_blue, "fetcher")
eval part(10, 8, 25, pale_orange, "floats of the 128 lines")
eval part(10, 0, 7, pale_orange, "other floats")
eval part(19.5, 0, 5.5, pale_blue, "cutter")
eval part(29, 0, 6, pale_orange, "their thirds")
eval part(38, 4, 9, pale_blue, "two consumers")
eval link(6, 5.5, 10, 8.5, grey)
eval link(6, 4.5, 10, 1.5, grey)
eval link(17, 1, 19.5, 1, grey)
eval link(25, 1, 29, 1, grey)
eval link(35, 8.5, 38, 6, grey)
eval link(35, 1.5, 38, 4, grey)
eval link(38, 5, 6, 5, grey)
set label "full" at 7.4, 7.6 right
set label "full" at 7.4, 2.4 right
set label "cut" at 27, 1.9 center
set label "empty" at 22, 5.9 center
set label "into registers" at 37, 8.2 left
set label "by descriptor" at 37, 1.8 left
plot [-0.5:47.5] [-0.5:10.5] -99
