# Tangled from the chapter scan; edit that.
load "diagram.gp"
add(x, y, apart) = leg(x - apart, y + 1, x, y) . sprintf("set object circle \
    at %f, %f size 0.13 fillcolor rgb blue front", x, y)
do for [side = 0:1] { do for [i = 0:7] {
    set arrow from 11 * side + i, 0.3 to 11 * side + i, -3.5 - 2 * side nohead \
        linecolor rgb grey
} }
do for [step = 1:3] { apart = 2 ** (step - 1)
    do for [i = apart:7] { eval add(i, -step, apart) }
    do for [i = 2 * apart - 1:7:2 * apart] { eval add(11 + i, -step, apart) }
}
eval add(16, -4, 2)
do for [i = 2:6:2] { eval add(11 + i, -5, 1) }
set label "Kogge–Stone" at 3.5, 0.9 center
set label "Brent–Kung" at 14.5, 0.9 center
set label "up" at 18.6, -2
set label "down" at 18.6, -4.5
plot [-0.5:20.5] [-5.8:1.5] -99
