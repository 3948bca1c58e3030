# Tangled from the chapter elementwise; edit that.
load "diagram.gp"
array name[3] = ["a thread for each row", "for each column", "for each element"]
do for [k = 0:2] {
    do for [i = 0:5] { do for [j = 0:7] {
        now = k == 0 ? j == 0 && i < 4 : i == 0 && j < 4
        later = k == 0 ? i == 0 : k == 1 && j == 0
        ink = now ? orange : later ? pale_blue : "white"
        eval box(11 * k + j, -i, 1, 1, ink)
    } }
    set label name[k + 1] at 11 * k + 4, -6 center
}
plot [-1:31] [-7:1.3] -99
