# Tangled from the chapter sparse; edit that.
load "diagram.gp"
do for [r = 0:3] {
    do for [k = 0:7] { eval box(k, -r - 1, 1, 1, "white") }
    set label sprintf("end of row %d", r) at -0.25, -r - 0.5 right
}
do for [k = 0:7] { set label "abcdefgh"[k + 1:k + 1] at k + 0.5, 0.35 center }
x = 0; y = 0
do for [s = 0:11] {
    if (s % 3 == 0 && s > 0) {
        set object circle at x, y size 0.1 front fillcolor rgb "black"
        low = s < 4 ? s : 4; high = s > 8 ? s - 8 : 0
        set arrow from s - low, -low to s - high, -high nohead front \
            linecolor rgb grey dashtype 2
        set label sprintf("s = %d", s) at s - high + 0.15, \
            -high + (s > 8 ? 0 : 0.75)
    }
    down = "..||....|..|"[s + 1:s + 1] eq "|"
    set arrow from x, y to x + !down, y - down nohead front linewidth 4 \
        linecolor rgb (s / 3 % 2 ? orange : blue)
    x = x + !down; y = y - down
}
plot [-2.6:9.6] [-4.2:1.1] -99
