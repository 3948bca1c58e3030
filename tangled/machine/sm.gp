# Tangled from the chapter machine; edit that.
load "diagram.gp"
part(x, y, w, h, ink, name) = box(x, y, w, h, ink) . \
    sprintf("; set label '%s' at %f, %f center front font ',11'", name, \
    x + w / 2., y + h / 2.)
eval box(0, 0, 41, 14.6, "white")
do for [q = 0:3] {
    x = 1 + 10 * q
    do for [w = 0:15] {
        eval box(x + w * 9 / 16., 12.8, 9 / 16., 1, w == 3 + 2 * q ? orange : \
            pale_orange)
    }
    eval link(x + (3.5 + 2 * q) * 9 / 16., 12.8, x + (3.5 + 2 * q) * 9 / 16., \
        11.6, orange)
    eval part(x, 9.6, 9, 2, pale_grey, "scheduler")
    eval part(x, 7.2, 9, 2, pale_grey, "16,384 registers")
    eval part(x, 4.8, 9, 2, pale_blue, "32 lanes")
    eval leg(x + 4.5, 4.8, x + 4.5, 3.4)
}
set label "up to 16 resident warps for each scheduler" at 20.5, 15.5 center
eval part(1, 1, 39, 2.4, pale_grey, "L1 cache and shared memory, 256 KiB")
eval link(20.5, 1, 20.5, -1.2, blue)
set label "to L2 and memory" at 21.3, -0.9
plot [-0.5:41.5] [-1.8:16.5] -99
