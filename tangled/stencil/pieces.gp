# Tangled from the chapter stencil; edit that.
load "diagram.gp"
do for [i = 0:3] {
    eval box(0, 3 * i, 12, 3, "white")
    eval box(18 + 6 * (i % 2), 6 * (i / 2), 6, 6, "white")
}
eval box(0, 5.4, 12, 4.2, orange);    eval box(0, 6, 12, 3, pale_blue)
eval box(18, 5.4, 6.6, 6.6, orange);  eval box(18, 6, 6, 6, pale_blue)
plot [-4:34] [-0.3:12.3] -99
