# Tangled from the chapter first-program; edit that.
load "diagram.gp"
part(x, y, w, h, ink, name) = box(x, y, w, h, ink) . \
    sprintf("; set label '%s' at %f, %f center front", name, \
    x + w / 2., y + h / 2.)
eval box(0, 0, 9, 12, "white"); eval box(15, 0, 22, 12, "white")
set label "host" at 4.5, 12.8 center
set label "device" at 26, 12.8 center
eval part(1, 7, 7, 4, pale_blue, "CPU cores")
eval part(1, 1, 7, 2, pale_orange, "host memory")
eval leg(4.5, 3, 4.5, 7)
do for [i = 0:2] {
    x = 16 + 6.1 * i + (i == 2 ? 2 : 0)
    eval part(x, 9, 5.8, 2, pale_blue, "SM")
    eval part(x, 7.6, 5.8, 1.4, pale_grey, "L1, shared")
    eval leg(x + 2.9, 6.6, x + 2.9, 7.6)
}
set label "..." at 29.05, 9.5 center
eval part(16, 5, 20, 1.6, pale_grey, "L2 cache")
eval part(16, 1, 20, 2, pale_orange, "global memory")
eval box(21, 3, 5, 2, blue)
set label "3000 GB/s" at 26.5, 4
eval leg(8, 2, 16, 2)
set label "PCIe" at 12, 2.9 center
set label "50 GB/s" at 12, 1.1 center
plot [-0.5:37.5] [-0.4:13.6] -99
