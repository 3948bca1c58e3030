# Tangled from the chapter tensor-gemm; edit that.
load "diagram.gp"
# A bit of weight 2^e is drawn at x = 14 - e.
do for [row = 0:2] {
    e = word("14 -3 -10", row + 1) + 0; x = 14 - e; y = 5 - 2.5 * row
    low = x + 22 > 39 ? 39 - x - 11 : 11
    eval box(x, y, 11, 1.7, pale_blue)
    eval box(x + 11, y, low, 1.7, pale_orange)
    set label "high" at x + 5.5, y + 0.85 center
    set label "low" at x + 11 + low / 2.0, y + 0.85 center
    if (low < 11) {
        eval box(39, y, 11 - low, 1.7, pale_grey)
        set label "lost" at 44.5 - low / 2.0, y + 0.85 center
    }
    set label sprintf("near 2^{%d}", e) at -1, y + 0.85 right
}
set arrow from 39, -0.5 to 39, 7.3 nohead dashtype 2
set label "a half's last place, 2^{-24}" at 39, 8.4 center
plot [-8:48] [-0.7:9.6] -99
