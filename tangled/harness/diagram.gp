# Tangled from chapters/90-harness.nw; edit that file.
unset border; unset tics; unset key
set size ratio -1
set margins 0, 0, 0, 0
box(x, y, w, h, ink) = sprintf("set object rectangle from %f, %f rto %f, %f \
    fillcolor rgb '%s' fillstyle solid border rgb '#555555'", x, y, w, h, ink)
