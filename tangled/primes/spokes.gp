# Tangled from the chapter primes; edit that.
load "diagram.gp"
array r[4] = [1, 11, 13, 17]
do for [s = 1:4] {
    do for [k = 0:29] {
        eval box(k, -1.3 * s, 1, 1, (210 * k + r[s]) % 11 ? "white" : orange)
    }
    set label sprintf("210k + %d", r[s]) at -0.4, 0.5 - 1.3 * s right
}
do for [k = 0:25:5] { set label sprintf("%d", k) at k + 0.5, 0.5 center }
set label "k" at -0.4, 0.5 right
plot [-5.5:30.5] [-5.6:1.5] -99
