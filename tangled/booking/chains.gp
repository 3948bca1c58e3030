# Tangled from the chapter booking; edit that.
load "diagram.gp"
array group[12] = [1, 2, 1, 3, 2, 3, 3, 1, 1, 2, 3, 2]
array ink[3] = [pale_blue, pale_orange, "white"]
x(i) = 2 * (i - 1) + 1.5 * ((i - 1) / 4)
do for [i = 1:12] {
    eval box(x(i), 4, 2, 1.4, ink[group[i]])
    set label sprintf("%d", i - 1) at x(i) + 1, 4.7 center front
}
eval hop(x(1) + 1, x(3) + 1, 5.4, 6.5)
eval hop(x(6) + 1, x(7) + 1, 5.4, 6.5)
eval hop(x(10) + 1, x(12) + 1, 5.4, 6.5)
place = 0
do for [g = 1:3] { do for [i = 1:12] { if (group[i] == g) {
    place = place + 1
    eval box(x(place), 0, 2, 1.4, ink[g])
    set label sprintf("%d", i - 1) at x(place) + 1, 0.7 center front
    if (place % 4) { eval hop(x(place) + 1.3, x(place) + 2.7, 1.4, 2.5) }
} } }
set label "by batch" at -0.6, 4.7 right
set label "by group" at -0.6, 0.7 right
plot [-5:28] [-0.4:7] -99
