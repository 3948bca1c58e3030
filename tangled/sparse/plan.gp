# Tangled from the chapter sparse; edit that.
load "diagram.gp"
cell(x, y, ink, name) = box(x, y, 2, 2, ink) . \
    sprintf("; set label '%s' at %f, %f center front", name, x + 1, y + 1)
array values[4] = ["abc", "def", "g", "hij"]
array columns[4] = ["2 5 8", "3 6 9", "4", "0 1 7"]
array ink[4] = [pale_blue, pale_blue, pale_orange, "#cdebdd"]
array stored[4] = ["2 5 8", "", "3", "-1 0 6"]
x = 22
do for [j = 1:3] {
    set label sprintf("step %d", j) at x, 2.9
    c = x
    do for [r = 1:4] { if (j <= strlen(values[r])) {
        eval cell(2 * j - 2, 2 - 2 * r, ink[r], values[r][j:j])
        eval cell(2 * j + 5, 2 - 2 * r, ink[r], word(columns[r], j))
        eval cell(x, -0.5, ink[r], values[r][j:j]); x = x + 2
        if (r != 2) { eval cell(c, -5, ink[r], word(stored[r], j)); c = c + 2 }
    } }
    x = x + 1
}
do for [r = 0:3] { set label sprintf("lane %d", r) at -0.4, 1 - 2 * r right }
set label "values" at 3, 2.9 center
set label "columns" at 10, 2.9 center
set label "values" at 21.5, 0.5 right
set label "columns" at 21.5, -4 right
plot [-5:44.5] [-6.5:4] -99
