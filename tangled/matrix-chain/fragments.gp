# Tangled from the chapter matrix-chain; edit that.
load "diagram.gp"
array name[3] = ["left, 16 by 32 bytes", "right, 8 by 32 bytes", \
    "sums, 16 by 8"]
do for [part = 0:2] {
    x = 17 * part
    set label name[part + 1] at x + 6, 2.2 center
    do for [r = 0:(part == 1 ? 7 : 15)] {
        if (r % 8 == 2 || r == 0) {
            set label sprintf("row %d", r) at x - 0.2, 0.6 - 1.2 * r right \
                font ",10"
        }
        do for [c = 0:3] {
            lane = r % 8 * 4 + c
            eval box(x + 3 * c, -1.2 * r, 3, 1.2, lane == 9 ? pale_orange : \
                "white")
            set label "" . lane at x + 3 * c + 1.5, 0.6 - 1.2 * r center \
                front font ",9"
        }
    }
}
plot [-4.5:47] [-18.3:3.3] -99
