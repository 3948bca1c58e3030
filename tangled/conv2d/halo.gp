# Tangled from the chapter conv2d; edit that.
load "diagram.gp"
do for [r = 0:5] { do for [c = 0:9] {
    inside = r > 0 && r < 5 && c > 0 && c < 9
    eval box(c, -r, 1, 1, inside ? pale_blue : pale_orange)
    if (r < 3 && c < 3) {
        set object circle at c + 0.5, 0.5 - r size (r == 1 && c == 1 ? 0.28 : \
            0.12) \
            fillcolor rgb blue front
    }
} }
set label "halo" at 12, 0.5
eval link(11.8, 0.5, 10.1, 0.5, grey)
set label "tile" at 12, -2.5
eval link(11.8, -2.5, 8.5, -2.5, grey)
plot [-4:15] [-5.2:1.2] -99
