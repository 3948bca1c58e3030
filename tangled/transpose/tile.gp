# Tangled from the chapter transpose; edit that.
load "diagram.gp"
do for [part = 0:2] { do for [r = 0:7] { do for [c = 0:7] {
    ink = part < 2 && r == 2 ? blue : "white"
    ink = (part == 1 && c == 2) || (part == 2 && r == 2) ? orange : ink
    eval box(15 * part + c, -r, 1, 1, ink)
} } }
eval link(8.7, -1.5, 14.3, -1.5, blue)
eval link(23.7, -1.5, 29.3, -1.5, orange)
set label "load a row" at 11.5, -0.4 center
set label "store a column" at 26.5, -0.4 center
set label "input" at 4, -8.1 center
set label "shared tile" at 19, -8.1 center
set label "output" at 34, -8.1 center
plot [-1:39] [-9:1.3] -99
