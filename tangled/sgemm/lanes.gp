# Tangled from the chapter sgemm; edit that.
load "diagram.gp"
cell(x, y, w, h, ink, name) = box(x, y, w, h, ink) . \
    sprintf("; set label '%s' at %f, %f center front font ',11'", name, \
    x + w / 2., y + h / 2.)
do for [lane = 0:31] {
    ink = lane < 4 ? pale_orange : "white"
    eval cell(lane % 8, -(lane / 8), 1, 1, ink, "" . lane)
    down = lane / 16 * 2 + lane / 2 % 2
    across = lane % 16 / 4 * 2 + lane % 2
    eval cell(10 + across, -down, 1, 1, ink, "" . lane)
}
plot [-0.5:18.5] [-3.3:1.3] -99
