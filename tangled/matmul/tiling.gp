# Tangled from the chapter matmul; edit that.
load "diagram.gp"
eval box(0, 0, 4, 4, pale_grey);   eval box(0, 2, 4, 1, pale_blue)
eval box(5, 0, 4, 4, pale_grey);   eval box(7, 0, 1, 4, pale_orange)
eval box(10, 0, 4, 4, pale_grey);  eval box(12, 2, 1, 1, "#555555")
eval box(1, 2, 1, 1, blue);        eval box(7, 2, 1, 1, orange)
set arrow from 2.15, 2.5 to 3.6, 2.5 filled
set arrow from 7.5, 1.85 to 7.5, 0.4 filled
set label "×" at 4.5, 2 center; set label "=" at 9.5, 2 center
set label "A (M × K)" at 2, -0.5 center
set label "B (K × N)" at 7, -0.5 center
set label "C (M × N)" at 12, -0.5 center
plot [-0.2:14.2] [-0.9:4.1] -99
