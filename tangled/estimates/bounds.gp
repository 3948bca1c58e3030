# Tangled from the chapter estimates; edit that.
load "diagram.gp"
array name[5] = ["A", "S", "B", "L", "T"]
array term[10] = [4, 4, 43.5, 33, 58, 1, 1, 43.5, 8, 47]
do for [way = 0:1] {
    x = 75 * way
    set label (way ? "four floats for a thread" : "one float") at x, 9
    do for [i = 1:5] {
        t = term[5 * way + i]
        eval box(x, 7 - 6 * i, t, 4.5, i == 5 ? pale_orange : pale_blue)
        set label name[i] at x - 1.5, 9.2 - 6 * i right
        if (t > 5) { set label sprintf("%g", t) at x + t + 1.5, 9.2 - 6 * i }
    }
}
plot [-6:135] [-24:12] -99
