# Tangled from the chapter dependence; edit that.
load "diagram.gp"
do for [node = 0:2] {
    eval box(5 * node, 0, 2, 1, pale_blue)
    set label word("S1 'k loop' 'j loop'", node + 1) at 5 * node + 1, 0.5 center
}
eval link(2, 0.5, 5, 0.5, blue);  set label "A[0]" at 3.5, 0.85 center
eval link(7, 0.5, 10, 0.5, blue); set label "the rest of A" at 8.5, 0.85 center
eval hop(1, 11, 0, -0.7);         set label "A[0]" at 6, -1 center
eval hop(5.5, 6.5, 1, 1.6);       set label "A" at 6, 1.9 center
eval hop(10.5, 11.5, 1, 1.6);     set label "B and C" at 11, 1.9 center
plot [-0.5:12.5] [-1.3:2.2] -99
