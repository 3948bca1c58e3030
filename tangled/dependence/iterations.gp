# Tangled from the chapter dependence; edit that.
load "diagram.gp"
eval box(2.72, 0.35, 0.56, -3.7, pale_grey)
do for [i = 0:3] { do for [j = 0:5] {
    set object circle at j, -i size 0.1 fillcolor rgb "#333333" front
    if (j < 5) { eval link(j + 0.16, -i, j + 0.84, -i, orange) }
    if (j < 5 && i < 3) {
        eval link(j + 0.13, -i - 0.13, j + 0.87, -i - 0.87, blue)
    }
} }
set label "j →" at 0, 0.5 center; set label "i ↓" at -0.6, 0 center
eval link(6, -1, 6.7, -1, orange); set label "S4, through C" at 6.9, -1
eval link(6, -1.6, 6.5, -2.1, blue); set label "S3, through B" at 6.9, -1.9
plot [-1.5:9.5] [-3.5:0.8] -99
