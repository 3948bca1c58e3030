# Tangled from the chapter attention; edit that.
load "diagram.gp"
eval box(0, 0, 6, 8, pale_grey);     eval box(0, 6, 6, 2, grey)
eval box(8, 1, 3, 6, pale_blue)
eval box(14, 0, 3, 8, pale_orange);  eval box(14, 6, 3, 2, orange)
eval box(21, 1, 8, 6, pale_grey);    eval box(21, 5, 8, 2, grey)
eval box(31, 0, 3, 8, pale_orange)
eval box(37, 1, 3, 6, pale_blue);    eval box(37, 5, 3, 2, blue)
set label "×" at 7, 4 center;        set label "×" at 30, 4 center
eval link(11.5, 4, 13.5, 4, grey);   eval link(34.5, 4, 36.5, 4, grey)
eval hop(15.5, 32.5, 8.1, 9.3)
set label "online softmax" at 24, 10.2 center
set label "block of K" at 3, -1 center
set label "queries" at 9.5, -1 center
set label "scores" at 15.5, -1 center
set label "block of V, transposed" at 25, -1 center
set label "weights" at 32.7, -1 center
set label "results" at 38.5, -1 center
plot [-1:41] [-2:11] -99
