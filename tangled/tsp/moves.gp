# Tangled from the chapter tsp; edit that.
load "diagram.gp"
edge(x0, y0, x1, y1, ink) = sprintf("set arrow from %f, %f to %f, %f nohead \
    linewidth 2 linecolor rgb '%s';", x0, y0, x1, y1, ink)
city(x, y, name) = sprintf("set label '%s' at %f, %f center front point \
    pointtype 7 pointsize 0.5 offset 0, %f;", name, x, y, y > 3 ? 0.8 : -0.8)
eval edge(3, 5, 9, 1, grey) . edge(3, 1, 9, 5, grey)
eval edge(3, 5, 3, 1, orange) . edge(9, 5, 9, 1, orange)
eval edge(0, 5, 3, 5, blue) . edge(0, 1, 3, 1, blue)
eval edge(9, 5, 12, 5, blue) . edge(9, 1, 12, 1, blue)
eval city(3, 5, "a") . city(9, 1, "p") . city(3, 1, "c") . city(9, 5, "e")
eval edge(21, 6, 23, 3.1, grey) . edge(27, 3.1, 29, 6, grey)
eval edge(21, 1, 29, 1, grey) . edge(21, 6, 29, 6, orange)
eval edge(21, 1, 23, 3.1, orange) . edge(27, 3.1, 29, 1, orange)
eval edge(23, 3.1, 27, 3.1, blue)
eval edge(18, 6, 21, 6, blue) . edge(29, 6, 32, 6, blue)
eval edge(18, 1, 21, 1, blue) . edge(29, 1, 32, 1, blue)
eval city(21, 6, "p") . city(29, 6, "q") . city(21, 1, "c") . city(29, 1, "e")
eval city(23, 3.1, "  a") . city(27, 3.1, "z  ")
set label "2-opt" at 6, -1.2 center
set label "Or-opt" at 25, -1.2 center
plot [-1:33] [-2:7.6] -99
