# Tangled from the chapter histogram; edit that.
load "diagram.gp"
ink(b) = b == 0 ? pale_orange : b == 1 ? blue : pale_grey
do for [tile = 0:2] {
    x = 10 * tile; a = 2 + tile % 2; b = 4 - tile
    do for [e = 0:8] {
        bucket = e < a ? 0 : e < a + b ? 1 : 2
        eval box(x + (4 * e + tile) % 9, 6, 1, 1, ink(bucket))
        eval box(x + e, 3, 1, 1, ink(bucket))
    }
    eval link(x + 4.5, 5.8, x + 4.5, 4.2, grey)
    eval link(x + a + b / 2.0, 2.8, 13.5 + tile, 0.7, blue)
}
do for [b = 0:2] { eval box(5.5 + 6 * b, -0.5, 6, 1, ink(b)) }
set label "tiles of pairs" at -0.6, 6.5 right
set label "sorted tiles" at -0.6, 3.5 right
set label "buckets of the table" at 4.9, 0 right
plot [-6:30] [-1:7.5] -99
