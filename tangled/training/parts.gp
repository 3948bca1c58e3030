# Tangled from the chapter training; edit that.
load "diagram.gp"
set size noratio
array KIND[4] = ["products", "their split", "attention", "the rest"]
array INK[4] = [pale_blue, "#ffffff", pale_orange, pale_grey]
array RUNG[4] = ["FP32", "TF32", "our products", "and attention"]
do for [r = 0:3] {
    x = 0; y = 4 - r
    set label RUNG[r + 1] at -2, y + 0.35 right
    do for [k = 0:3] {
        w = value(sprintf("ms%d%d", r, k))
        if (w > 0) {
            eval box(x, y, w, 0.7, INK[k + 1])
            set label sprintf("%.0f", w) at x + w / 2, y + 0.35 center
        }
        x = x + w
    }
    set label "ms" at x + 2, y + 0.35 left
}
longest = ms00 + ms02 + ms03
do for [k = 0:3] {
    eval box(k * longest / 4, 0.1, longest / 40, 0.4, INK[k + 1])
    set label KIND[k + 1] at (k + 0.15) * longest / 4, 0.3 left
}
plot [-0.25 * longest:1.08 * longest] [-0.1:4.9] -99
