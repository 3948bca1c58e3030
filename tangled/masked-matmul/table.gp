# Tangled from the chapter masked-matmul; edit that.
load "diagram.gp"
do for [q = 0:7] {
    on = q != 2 && q != 5
    eval box(q, 0, 1, 10, pale_grey); eval box(q, 6, 1, 1, on ? blue : "white")
    eval box(11, 8 - q, 5, 1, on ? pale_orange : "white")
}
eval box(19, 0, 5, 10, pale_grey); eval box(19, 6, 5, 1, orange)
set label "×" at 9.5, 5 center; set label "=" at 17.5, 5 center
set label "X (M × N)" at 4, -1.2 center
set label "P (N × K^2)" at 13.5, -1.2 center
set label "Y (M × K^2)" at 21.5, -1.2 center
plot [-1:25] [-2:10.3] -99
